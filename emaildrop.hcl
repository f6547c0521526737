# emaildrop's configuration. A file is the whole policy: a tool that it does
# not declare does not exist. `emaildrop init` writes one for you to change, and
# `emaildrop validate` checks it.

# zone       = "America/New_York"            # default: this machine's
# date_order = "mdy"                         # how to read 3/4; default: from the locale
# data_dir   = "~/.local/share/emaildrop"    # drop/, calendar/, audit.jsonl, the database
# home       = { lat = 40.71, lon = -74.01 } # turns on forecasts for outdoor events

# While anything waits or fails, an all-day entry on today's calendar can say so.
# waiting_entry = true

# Reads each mail. It has no egress, so nothing it sees can leave its chamber.
tool "mail-reader" {
  plugin = "mail-reader"
  memory = "512MiB"
  # settings = { deadlines = false }         # leaves out RSVP dates, forms and payments

  allow { argv = ["read"] }
  on "mail" { argv = ["read"] }
}

# Makes one .ics file for each event, for the calendar folder and the feed.
tool "calendar-writer" {
  plugin = "calendar-writer"
  # settings = { reminder = "30m" }

  allow { argv = ["render"] }
  on "write" { argv = ["render"] }
}

# Adds a forecast to outdoor events. It is shown a date and your coordinates,
# nothing of the mail, and is never called until `home` is set.
tool "weather" {
  plugin   = "weather"
  egress   = ["api.open-meteo.com:443"]
  timeout  = "20s"
  settings = { units = units }

  allow {
    argv    = ["forecast", "--date", date(), "--lat", number(-90, 90), "--lon", number(-180, 180)]
    refuses = [["forecast", "--date", "--help"]]
  }

  on "event" {
    when = home != null && event.outdoor && event.days_away >= 0 && event.days_away < 16
    argv = ["forecast", "--date", event.date, "--lat", home.lat, "--lon", home.lon]
  }
}
