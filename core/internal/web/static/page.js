// The page works without this. It adds dragging files in, and a refresh while mail is being read.
const upload = document.getElementById("upload");

if (upload) {
  const input = upload.querySelector("input");
  input.addEventListener("change", () => upload.submit());
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    if (event.dataTransfer.files.length > 0) {
      input.files = event.dataTransfer.files;
      upload.submit();
    }
  });
}

if (document.getElementById("busy")) {
  setInterval(() => document.querySelector("details[open]") || location.reload(), 2000);
}
