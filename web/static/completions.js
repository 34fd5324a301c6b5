// Makes the search box an ARIA combobox. Its options stand in a row, so that they never cover the results.

import { getJson } from "./api.js";

const MOST_OPTIONS = 5;
const LONGEST_TEXT = 300; // the server completes nothing longer

export class Completions {
  #input;
  #list;
  #onChoice;
  #request = new AbortController();
  #active = -1;

  constructor(input, list, onChoice) {
    [this.#input, this.#list, this.#onChoice] = [input, list, onChoice];
    input.setAttribute("role", "combobox");
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", list.id);
    input.addEventListener("input", () => this.#fetch());
    input.addEventListener("keydown", (event) => this.#onKey(event));
    input.addEventListener("blur", () => this.close());
    list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
    this.close();
  }

  close() {
    this.#request.abort();
    this.#show([]);
  }

  async #fetch() {
    const text = this.#input.value;
    if (!text.trim() || text.length > LONGEST_TEXT) return this.close();
    this.#activate(-1);
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    const url = `${this.#list.dataset.url}?${new URLSearchParams({ q: text, k: MOST_OPTIONS })}`;
    const { completions } = await getJson(url, { signal }).catch(() => ({ completions: [] }));
    if (!signal.aborted) this.#show(completions.filter((one) => one.text.toLowerCase() !== text.toLowerCase()));
  }

  #show(completions) {
    this.#list.replaceChildren(...completions.map((completion, place) => this.#option(completion, place)));
    this.#list.hidden = !completions.length;
    this.#input.setAttribute("aria-expanded", completions.length > 0);
    this.#activate(-1);
  }

  #option({ text, kind }, place) {
    const option = Object.assign(document.createElement("li"), { id: `completion-${place}`, className: kind });
    option.setAttribute("role", "option");
    option.append(text);
    option.addEventListener("click", () => {
      this.#input.value = text;
      this.#onChoice();
    });
    return option;
  }

  #activate(place) {
    const options = [...this.#list.children];
    options.forEach((option, at) => option.setAttribute("aria-selected", at === place));
    this.#active = place;
    if (place < 0) return this.#input.removeAttribute("aria-activedescendant");
    this.#input.setAttribute("aria-activedescendant", options[place].id);
    options[place].scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Down from the last option is left to the page, which moves on to the hits. */
  #onKey(event) {
    if (this.#list.hidden || event.isComposing) return;
    const options = this.#list.children;
    if (event.key === "ArrowDown" && this.#active < options.length - 1) this.#activate(this.#active + 1);
    else if (event.key === "ArrowUp" && this.#active >= 0) this.#activate(this.#active - 1);
    else if (event.key === "Enter" && this.#active >= 0) options[this.#active].click();
    else if (event.key === "Escape") this.close();
    else return;
    event.preventDefault();
  }
}
