
# Fetches the newsletter, PDF or calendar that a mail only links to: one link a
# mail, and only if you trust its sender, handed it in, or ask. The host learns
# that the mail was opened. The tool is shown the link, and nothing else of the mail.
tool "links" {
  plugin = "links"

  # Add your school's site. A warning names each host that was refused.
  egress = [
    "*.smore.com:443",
    "mailchi.mp:443",
    "*.campaign-archive.com:443",
    "conta.cc:443",
    "myemail.constantcontact.com:443",
  ]

  allow { argv = ["fetch"] }
  on "part" {
    when = part.url != ""
    argv = ["fetch"]
  }
}
