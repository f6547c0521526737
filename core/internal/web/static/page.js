// The page works without this. It adds forms that keep your place, keys, dragging files in, and news while mail is read.
"use strict";

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const root = document.documentElement;
root.classList.add("scripted");

// While a form is under way, and until what it brought can have been seen, no other is sent.
const settleTime = 450;
let generation = 0;
let release;
const isHeld = () => root.hasAttribute("data-held");

function hold(time) {
  clearTimeout(release);
  root.setAttribute("data-held", "");
  if (time) release = setTimeout(() => root.removeAttribute("data-held"), time);
}

async function load(address, options) {
  const response = await fetch(address, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!one("#page", page)) throw new Error(page.body.textContent);
  return { page, response };
}

function show(page) {
  const top = scrollY;
  const card = all(".item").indexOf(document.activeElement.closest(".item"));
  generation++;
  one("#page").replaceWith(one("#page", page));
  document.title = page.title;
  scrollTo(0, top);
  if (card >= 0) all(".item").slice(0, card + 1).pop()?.focus({ preventScroll: true });
  one("#said").textContent = one("#receipt p")?.textContent ?? "";
  hold(settleTime);
}

function tell(text) {
  one("#receipt")?.remove();
  const receipt = Object.assign(document.createElement("div"), { id: "receipt" });
  receipt.append(Object.assign(document.createElement("p"), { textContent: text }),
    Object.assign(document.createElement("button"), { className: "close", ariaLabel: "Close this message", textContent: "×" }));
  one("main").prepend(receipt);
  one("#said").textContent = text;
}

// ours returns the address of this page without what it says of the last action.
function ours(address) {
  const url = new URL(address, location);
  url.searchParams.delete("did");
  url.searchParams.delete("note");
  url.hash = "";
  return url;
}

async function send(form, button) {
  const data = new FormData(form, button);
  if (data.has("was")) data.set("ends_as_shown", "on");
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const { page, response } = await load(address, { method: "POST", body: form.id === "upload" ? data : new URLSearchParams(data) });
  const failure = one("#failure", page);
  if (failure) {
    if (!data.has("was")) show((await load(location.href)).page);
    return tell(`Not done: ${failure.textContent}`);
  }
  if (!response.redirected) {
    show(page);
    return (one("[aria-invalid]") ?? one(".fields input[name=title]")).focus();
  }
  const to = ours(response.url);
  const stays = to.pathname === location.pathname;
  const reads = to.search !== ours(location).search;
  history[stays ? "replaceState" : "pushState"](null, "", to);
  show(page);
  if (stays && !reads) return;
  const place = document.getElementById(new URL(address, location).searchParams.get("at"));
  place ? place.scrollIntoView() : scrollTo(0, 0);
}

document.addEventListener("submit", async (event) => {
  if (event.target.method !== "post") return;
  event.preventDefault();
  if (isHeld()) return;
  hold();
  generation++;
  try {
    await send(event.target, event.submitter);
  } catch {
    tell("emaildrop gave no answer, so that may not have been done.");
  }
  hold(settleTime);
});

document.addEventListener("click", (event) => {
  if (event.target.matches("#receipt .close")) {
    event.preventDefault();
    one("#receipt").remove();
  } else if (isHeld() && event.target.closest("main a")) {
    event.preventDefault();
  }
});

let shownAt = ours(location).href;
new MutationObserver(() => (shownAt = ours(location).href)).observe(document.body, { childList: true });
addEventListener("popstate", () => ours(location).href === shownAt || location.reload());

// A new start takes the end along, in sight. A new way to repeat is about the whole series.
document.addEventListener("change", ({ target }) => {
  const fields = target.form?.elements;
  if (target.id === "file") return handIn();
  if (["repeat", "until"].includes(target.name) && fields.scope?.value === "this") fields.scope.value = "all";
  if (!["date", "time"].includes(target.name) || !target.value) return;
  const at = (value) => Date.parse(target.name === "date" ? value : `1970-01-01T${value}Z`);
  const shift = at(target.value) - at(target.dataset.last ?? target.defaultValue);
  const end = fields[`end_${target.name}`];
  target.dataset.last = target.value;
  if (end.value && shift) {
    const moved = new Date(at(end.value) + shift).toISOString();
    end.value = target.name === "date" ? moved.slice(0, 10) : moved.slice(11, 16);
  }
});

// Once an item has corrections, only "Save and accept" accepts it.
document.addEventListener("input", ({ target }) => target.closest("#fix") && (one(".item [name=accept]").disabled = true));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const card = document.activeElement.closest(".item");
  const step = { j: 1, k: -1 }[event.key];
  if (step) {
    const cards = all(".item");
    return cards[card ? cards.indexOf(card) + step : Math.max(cards.findIndex((c) => c.getBoundingClientRect().top > 0), 0)]?.focus();
  }
  const scope = "are".includes(event.key) ? card : "AR".includes(event.key) ? card?.closest(".sender") : document;
  const control = scope && !event.repeat && one(`[data-key="${CSS.escape(event.key)}"]`, scope);
  if (control) {
    event.preventDefault();
    control.matches("input") ? control.focus() : control.click();
  }
});

function handIn() {
  isHeld() ? setTimeout(handIn, 100) : one("#file")?.files.length && one("#upload").requestSubmit();
}

document.addEventListener("dragover", (event) => {
  if (!one("#upload")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  if (!one("#upload")) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  one("#file").files = event.dataTransfer.files;
  handIn();
});

// While mail is being read only the lines about that change. The rest follows at the end, unless it is in use.
let touched = -1;
const touch = ({ target }) => target.matches("input, select") && (touched = generation);
document.addEventListener("input", touch);
document.addEventListener("click", touch);

setInterval(async () => {
  if (!one("#progress[data-busy]") || document.hidden || isHeld()) return;
  const asked = generation;
  const { page } = await load(ours(location)).catch(() => ({}));
  if (!page || asked !== generation || !one("#progress", page)) return;
  const inUse = touched === generation || one(".item") && !ours(location).searchParams.has("read");
  if (inUse || one("#progress[data-busy]", page)) return one("#progress").replaceWith(one("#progress", page));
  const receipt = one("#receipt");
  show(page);
  if (receipt) one("main").prepend(receipt);
}, 1500);
