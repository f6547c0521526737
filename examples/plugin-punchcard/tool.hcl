tool "punchcard" {
  plugin   = "punchcard"
  state    = true
  settings = { visits = 10 }

  allow { argv = [one_of("punch", "forget"), date()] }
  allow { argv = ["show"] }

  on "event" {
    when = contains(lower(event.title), "swim")
    argv = ["punch", event.date]
  }
}
