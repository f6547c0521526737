// Prints the seconds that mailparser and chrono-node take for one mail of a folder, once warm.
const fs = require("fs");
const path = require("path");
const { simpleParser } = require("mailparser");
const chrono = require("chrono-node");

const folder = process.argv[2];
const mails = fs.readdirSync(folder).filter((name) => name.endsWith(".eml")).map((name) => fs.readFileSync(path.join(folder, name)));

async function perMail(milliseconds) {
  const began = performance.now();
  let count = 0;
  while (performance.now() - began < milliseconds) {
    for (const raw of mails) {
      const mail = await simpleParser(raw);
      chrono.parse(mail.text ?? "", mail.date);
      count++;
    }
  }
  return (performance.now() - began) / 1000 / count;
}

perMail(2000).then(() => perMail(2000)).then(console.log);
