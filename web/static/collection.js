// The documents page: uploads without a reload, and progress as it happens.

import { getJson, send } from "./api.js";

const CONFLICT = 409;
const BUSY_MILLISECONDS = 300; // between looks at the progress
const IDLE_MILLISECONDS = 2000;
const [step, count, bar, outcomes, drop, picker] = ["step", "count", "bar", "outcomes", "drop", "files"].map(
  (id) => document.getElementById(id),
);
const api = (path) => new URL(`../api/${path}`, import.meta.url);
let shown = null; // the state that the lists were last drawn for
let timer;
let turn = 0; // only the latest look may draw
let uploads = Promise.resolve();
let unsent = 0;
let furthest = 0; // of the bar: it only moves on, for as long as updates follow one another

async function look() {
  clearTimeout(timer);
  const mine = ++turn;
  let pause = IDLE_MILLISECONDS;
  try {
    const progress = await getJson(api("progress"));
    const state = JSON.stringify([progress.generation, progress.busy, progress.error]);
    const page = state === shown ? null : await (await fetch(location.pathname)).text();
    if (mine !== turn) return;
    if (page) redraw(new DOMParser().parseFromString(page, "text/html"));
    shown = state;
    showProgress(progress);
    if (progress.busy) pause = BUSY_MILLISECONDS;
  } catch (error) {
    if (mine !== turn) return;
    announce(error.message);
  }
  timer = setTimeout(look, pause);
}

/** Take over the parts that the server has drawn anew, and keep the keyboard's place among them. */
function redraw(page) {
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh || fresh.isEqualNode(part)) continue;
    const focused = part.contains(document.activeElement) && document.activeElement;
    part.replaceChildren(...fresh.childNodes);
    if (focused) ([...part.querySelectorAll("a, button")].find((one) => one.isEqualNode(focused)) ?? part).focus();
  }
}

function showProgress(progress) {
  if (progress.waiting && !progress.step) announce("Waiting for another process that is updating the index…");
  else if (progress.busy) announce(`${progress.step ?? "Updating"}…`);
  else announce(progress.error ? "The last update failed." : "No update is running.");
  const [done, total] = [progress.done, progress.total].map((number) => number?.toLocaleString("en"));
  count.textContent = progress.total ? `${done} of ${total}` : progress.done ? done : "";
  bar.hidden = !progress.busy;
  furthest = progress.busy ? Math.max(furthest, progress.share) : 0;
  if (furthest) bar.value = furthest;
  else bar.removeAttribute("value");
}

function announce(text) {
  if (step.textContent !== text) step.textContent = text; // a screen reader speaks at every change
}

/** Show `doing` in a line of the log, and then what `action` returns or throws. */
async function report(doing, action) {
  const line = outcomes.appendChild(document.createElement("li"));
  line.textContent = doing;
  try {
    line.textContent = await action();
  } catch (error) {
    line.className = "fault";
    line.replaceChildren(...withCode(error.message));
  }
  shown = null;
  look();
}

function withCode(message) {
  const asCode = (textContent) => Object.assign(document.createElement("code"), { textContent });
  return message.split(/`([^`]+)`/).map((piece, place) => (place % 2 ? asCode(piece) : piece));
}

/** `replaced` is the name of the upload that it is a new version of, if any. */
async function upload(file, { isFolder, replaced }) {
  const largest = Number(drop.dataset.largest);
  if (isFolder) throw new Error(`${file.name} is a folder. Open it, and drop its files.`);
  if (file.size > largest) {
    throw new Error(`${file.name}: The file is over ${largest / 2 ** 20} MB. Split it into smaller files.`);
  }
  const body = new FormData();
  body.append("file", file);
  if (replaced) {
    await send("PUT", api(`uploads?${new URLSearchParams({ name: replaced })}`), body);
    return `${replaced} is replaced.`;
  }
  let answer;
  try {
    answer = await send("POST", api("uploads?unique=1"), body);
  } catch (error) {
    if (error.status !== CONFLICT) throw error;
    const { taken } = error.answer.refused[0];
    const choice = await choose(taken);
    if (choice === "replace") return upload(file, { replaced: taken });
    if (!choice) return `${file.name} is skipped.`;
    answer = await send("POST", api("uploads"), body);
  }
  const [{ name, is_new }] = answer.stored;
  return `${file.name} ${is_new ? "is stored" : "was here already"}${name === file.name ? "" : ` as ${name}`}.`;
}

/** Resolves to "replace", "both" or nothing. */
function choose(name) {
  const dialog = document.getElementById("taken");
  dialog.querySelector("h2").textContent = `There is another ${name}`;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/** One at a time, so that each file has the size limit to itself. */
function enqueue(file, options = {}) {
  unsent++;
  uploads = uploads.then(() => report(`Uploading ${file.name}…`, () => upload(file, options).finally(() => unsent--)));
}

function acceptFiles() {
  window.addEventListener("beforeunload", (event) => unsent && event.preventDefault());
  const replacement = document.getElementById("replacement");
  document.addEventListener("click", (event) => {
    const replaced = event.target.dataset?.replace;
    if (!replaced) return;
    replacement.onchange = () => {
      for (const file of replacement.files) enqueue(file, { replaced });
      replacement.value = "";
    };
    replacement.click();
  });
  picker.addEventListener("change", () => {
    for (const file of picker.files) enqueue(file);
    picker.value = "";
  });
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    for (const item of event.dataTransfer.items) {
      if (item.kind === "file") enqueue(item.getAsFile(), { isFolder: item.webkitGetAsEntry()?.isDirectory });
    }
  });
}

document.addEventListener("submit", (event) => {
  const { name, value } = event.submitter ?? {};
  if (name === "update") {
    event.preventDefault();
    outcomes.replaceChildren();
    report("Starting…", async () => {
      await send("POST", api(value));
      return `The ${value} was started. Search keeps answering meanwhile.`;
    });
  } else if (name === "remove") {
    event.preventDefault();
    if (!confirm(`Remove ${value}? The server's copy will be deleted.`)) return;
    report(`Removing ${value}…`, async () => {
      await send("DELETE", api(`uploads?${new URLSearchParams({ name: value })}`));
      return `${value} is removed.`;
    });
  } else if (name === "forget") {
    event.preventDefault();
    if (!confirm(`Forget ${value}? Its documents will leave the index.`)) return;
    report(`Forgetting ${value}…`, async () => {
      await send("DELETE", api(`unavailable?${new URLSearchParams({ path: value })}`));
      return `${value} is forgotten.`;
    });
  }
});

document.body.classList.add("enhanced");
if (drop) acceptFiles();
look();
