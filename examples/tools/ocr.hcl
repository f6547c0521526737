
# Reads flyers, photos and scanned PDFs with tesseract, in English, German, French
# and Spanish. It has no egress, and is shown the picture alone.
# `emaildrop setup` fetches its packages.
tool "ocr" {
  plugin   = "ocr"
  packages = ["tesseract-ocr", "tesseract-ocr-deu", "tesseract-ocr-fra", "tesseract-ocr-spa", "poppler-utils"]
  memory   = "512MiB"
  timeout  = "10m"

  allow { argv = ["read"] }
  on "part" {
    when = startswith(part.type, "image/") || part.type == "application/pdf"
    argv = ["read"]
  }
}
