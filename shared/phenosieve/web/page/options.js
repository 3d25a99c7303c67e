// The form's named controls, to and from the fields of a case.
import { byId } from "./dom.js";

const controls = [...byId("case").querySelectorAll("[name]")];
const split = (text, separator) => text.split(separator).map((word) => word.trim()).filter(Boolean);

function read(control) {
  const { type, value, dataset } = control;
  if (type === "checkbox") return control.checked;
  if (type === "number") return value === "" ? null : Number(value);
  if (dataset.kind === "list") return split(value, /[\s,;]+/);
  // A comma between digits, before a group of three, is a thousands separator.
  if (dataset.kind === "intervals") return split(value.replace(/(?<=\d),(?=\d{3})/g, ""), /[\n,;]|(?<=\d)\s+(?=\w+:)/);
  if (dataset.kind === "pairs") return Object.fromEntries(split(value, /[\n,;]/).map(pair));
  return value.trim() || null;
}

function pair(text) {
  const parts = text.match(/^(.+?)\s*[=:]\s*([\w-]+)$/);
  if (!parts) throw new Error(`Write a required genotype as SAMPLE=GENOTYPE, not “${text}”.`);
  return [parts[1], parts[2].toLowerCase()];
}

function write(control, value) {
  if (control.type === "checkbox") control.checked = value;
  else if (Array.isArray(value)) control.value = value.join(", ");
  else if (control.dataset.kind === "pairs") control.value = Object.entries(value).map((one) => one.join("=")).join(", ");
  else control.value = value ?? "";
}

export const optionFields = () => Object.fromEntries(controls.map((control) => [control.name, read(control)]));

export function setOptions(fields) {
  byId("case").reset();
  for (const control of controls) if (control.name in fields) write(control, fields[control.name]);
}

// A browser cannot point at a fault inside a closed section.
byId("case").addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
