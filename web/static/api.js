// Calls the JSON API. A refusal is thrown as an Error with the server's message, `status` and `answer`.

export const SESSION = new URL("../api/session", import.meta.url);
const UNAUTHORISED = 401;
const WRONG_TOKEN = "That is not the token.";
let asking = null; // calls that are refused together share one dialog

export function getJson(url, options = {}) {
  return call(url, options);
}

/** `body` is FormData, or anything that becomes JSON. If the server wants the token, asks for it and sends again. */
export async function send(method, url, body) {
  const options =
    body === undefined || body instanceof FormData
      ? { method, body }
      : { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  try {
    return await call(url, options);
  } catch (error) {
    if (error.status !== UNAUTHORISED) throw error;
    const wasWrong = body instanceof FormData && Boolean(body.get("token"));
    await (asking ??= askForToken(wasWrong).finally(() => (asking = null)));
    return call(url, options);
  }
}

// After Back, a browser would otherwise answer from its cache.
async function call(url, options) {
  const response = await fetch(url, { cache: "no-store", ...options }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is it still running?");
  });
  const answer = await response.json().catch((error) => {
    if (error.name === "AbortError") throw error;
    return {};
  });
  if (response.ok) return answer;
  const message = answer.error ?? `The server answered ${response.status} ${response.statusText}.`;
  throw Object.assign(new Error(message), { status: response.status, answer });
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Resolves once the server has accepted a token, which it then remembers in a cookie. */
function askForToken(wasWrong) {
  const input = element("input", { type: "password", name: "token", required: true });
  const fault = element("p", { role: "alert" }, wasWrong ? WRONG_TOKEN : "");
  const cancel = element("button", { type: "button", className: "button" }, "Cancel");
  const form = element(
    "form",
    {},
    element("h2", {}, "Changes need the token"),
    element("p", {}, "The server was given it, or printed it, when it started. You are asked only once."),
    element("label", { className: "token-field" }, "Token ", input),
    fault,
    element("button", { className: "button primary" }, "Continue"),
    " ",
    cancel,
  );
  const style = element("link", { rel: "stylesheet", href: new URL("token.css", import.meta.url) });
  const dialog = element("dialog", { className: "token-dialog", ariaLabel: "Token" }, style, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve, reject) => {
    cancel.onclick = () => dialog.close();
    dialog.onkeydown = (event) => event.stopPropagation(); // typing is no shortcut of the page
    dialog.onclose = () => {
      dialog.remove();
      reject(Object.assign(new Error("Nothing was changed, because that needs the token."), { cancelled: true }));
    };
    form.onsubmit = async (event) => {
      event.preventDefault();
      event.stopPropagation();
      try {
        await call(SESSION, { method: "POST", body: new FormData(form) });
        for (const field of document.querySelectorAll(".token-field")) field.remove();
        document.querySelector(".lock")?.removeAttribute("hidden");
        resolve();
        dialog.close();
      } catch (error) {
        fault.textContent = error.status === UNAUTHORISED ? WRONG_TOKEN : error.message;
        input.select();
      }
    };
  });
}
