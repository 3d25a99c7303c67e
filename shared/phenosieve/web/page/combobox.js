// The ARIA combobox pattern: focus stays in the input, and the arrow keys move through the list.
import { get } from "./api.js";
import { announce, byId, element, muted, reporting } from "./dom.js";

const TYPING_PAUSE_MS = 80;

export class Combobox {
  hits = [];
  active = -1;
  searched = ""; // the text that `hits` answer

  constructor(id, route, onPick) {
    Object.assign(this, { input: byId(id), list: byId(`${id}-list`), route, onPick });
    this.input.addEventListener("input", () => {
      this.input.setCustomValidity("");
      clearTimeout(this.timer);
      this.timer = setTimeout(reporting(() => this.search()), TYPING_PAUSE_MS);
    });
    this.input.addEventListener("keydown", reporting((event) => this.onKey(event)));
    this.input.addEventListener("blur", () => this.close());
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  get text() {
    return this.input.value.trim();
  }

  async search() {
    clearTimeout(this.timer);
    const text = this.text;
    const { hits } = text ? await get(this.route, { q: text.slice(0, 200), limit: 12 }) : { hits: [] };
    if (text !== this.text) return;
    Object.assign(this, { hits, searched: text });
    if (text && document.activeElement === this.input) this.open();
    else this.close();
  }

  async onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") return this.close();
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    const wasOpen = !this.list.hidden;
    // A fast typist must not be given a hit for the text of a moment ago.
    if (!wasOpen || this.searched !== this.text) await this.search();
    if (this.list.hidden || !this.hits.length || this.searched !== this.text) return;
    if (!step) this.pick(this.hits[this.active]);
    else if (wasOpen) this.activate((this.active + step + this.hits.length) % this.hits.length);
  }

  open() {
    const options = this.hits.map((hit, row) =>
      element(
        "li",
        { id: `${this.list.id}-${row}`, role: "option", onclick: () => this.pick(hit) },
        element("span", {}, hit.label, hit.matched && element("small", { className: "muted" }, ` ${hit.matched}`)),
        muted(hit.id),
      ),
    );
    const nothing = element("li", { role: "option", ariaDisabled: "true" }, muted("Nothing found"));
    this.list.replaceChildren(...(options.length ? options : [nothing]));
    this.list.hidden = false;
    this.input.ariaExpanded = "true";
    announce(`${options.length} suggestions`);
    if (options.length) this.activate(0);
    else this.input.removeAttribute("aria-activedescendant");
  }

  activate(row) {
    this.active = row;
    [...this.list.children].forEach((option, other) => (option.ariaSelected = String(other === row)));
    this.input.setAttribute("aria-activedescendant", this.list.children[row].id);
    this.list.children[row].scrollIntoView({ block: "nearest" });
  }

  close() {
    this.list.hidden = true;
    this.input.ariaExpanded = "false";
    this.input.removeAttribute("aria-activedescendant");
  }

  pick(hit) {
    this.clear();
    this.onPick(hit);
  }

  clear() {
    this.input.value = "";
    this.input.setCustomValidity("");
    this.close();
  }

  /** Text that was typed but never picked would be left out of the case without a word. */
  isSettled() {
    this.input.setCustomValidity(this.text ? "Pick one of the suggestions, or clear this box." : "");
    return this.input.reportValidity();
  }
}
