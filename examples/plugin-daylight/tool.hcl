# Sunrise and sunset at `home`, on outdoor events. It needs no egress.
tool "daylight" {
  plugin = "daylight"

  # settings = { clock = 12 }

  allow {
    argv = ["sun", "--date", date(), "--lat", number(-90, 90), "--lon", number(-180, 180)]
  }

  on "event" {
    when = home != null && event.outdoor
    argv = ["sun", "--date", event.date, "--lat", home.lat, "--lon", home.lon]
  }
}
