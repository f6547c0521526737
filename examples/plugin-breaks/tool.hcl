# Add this block, with breaks.csv beside your configuration. Then:
#   emaildrop setup
#   emaildrop plugins install breaks.py
tool "breaks" {
  plugin   = "breaks"
  packages = ["python3-grpcio", "python3-protobuf"]
  files    = { "/data/breaks.csv" = "breaks.csv" }
  timeout  = "3m" # Python starts slowly where the VM is emulated

  allow { argv = ["check", date()] }
  on "event" { argv = ["check", event.date] }
}
