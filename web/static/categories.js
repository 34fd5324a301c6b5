// Saves a person's word on suggested categories.

import { send } from "./api.js";

const page = document.querySelector("#categories");

async function decide(event) {
  event.preventDefault();
  const row = event.target.closest(".decision");
  const [input, status] = [event.target.elements.value, row.querySelector("[role=status]")];
  const value = { confirm: input.value, none: "", undo: null }[event.submitter?.value ?? "confirm"];
  row.dataset.before ??= row.dataset.state === "suggested" ? status.textContent : "Taken back";
  try {
    const saved = await send("PUT", page.dataset.confirm, { field: page.dataset.field, id: row.dataset.id, value });
    const isUndone = saved.value === null;
    input.value = saved.value ?? input.defaultValue;
    row.dataset.state = isUndone ? "suggested" : "confirmed";
    status.textContent = isUndone ? row.dataset.before : saved.value ? "Confirmed" : "No value fits";
    if (!event.submitter?.checkVisibility()) row.querySelector(`[value=${isUndone ? "none" : "undo"}]`).focus();
  } catch (error) {
    status.textContent = `Not saved. ${error.message}`;
  }
}

async function show({ target }) {
  const status = page.querySelector("#showing");
  try {
    target.checked = (await send("PUT", page.dataset.show, { field: page.dataset.field, shown: target.checked })).shown;
    status.textContent = "Saved.";
  } catch (error) {
    target.checked = !target.checked;
    status.textContent = error.message;
  }
}

page?.addEventListener("submit", decide);
page?.querySelector("#shown").addEventListener("change", show);
