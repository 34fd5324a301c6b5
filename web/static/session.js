// On a server with a token: the Lock button, and the plain forms that write.
// The token is settled before such a form leaves the page, so that a wrong one costs no chosen files.

import { SESSION, send } from "./api.js";

const cleared = new WeakSet(); // forms whose next submission may go

async function lock(form) {
  try {
    await send("DELETE", SESSION);
    location.replace(location.pathname + location.search);
  } catch {
    form.submit(); // the browser shows what is wrong
  }
}

async function submitWithToken(form, submitter) {
  const body = new FormData();
  body.set("token", form.elements.token?.value ?? "");
  try {
    await send("POST", SESSION, body);
  } catch (error) {
    if (error.cancelled) return;
  }
  cleared.add(form);
  form.requestSubmit(submitter?.form === form ? submitter : null);
  cleared.delete(form);
}

// On the window, it comes after any script that sends a form in its own way.
window.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post" || cleared.has(form)) return;
  event.preventDefault();
  if (form.matches(".lock")) lock(form);
  else submitWithToken(form, event.submitter);
});
