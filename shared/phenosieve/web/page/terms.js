// The patient's terms, present or excluded, and the diseases that stand for terms.
import { get } from "./api.js";
import { Combobox } from "./combobox.js";
import { announce, byId, element, muted, removeButton, reporting } from "./dom.js";

const HPO_ID = /HP[:_]\d{7}\b/gi;
const chosen = new Map(); // by id: { label, field }, the field being the case's `hpo`, `excluded` or `disease`
const boxes = [
  new Combobox("term", "/terms", (hit) => add(hit, "hpo")),
  new Combobox("disease", "/diseases", (hit) => add(hit, "disease")),
];

byId("term").addEventListener("paste", reporting(async (event) => {
  const text = event.clipboardData.getData("text");
  if ((text.match(HPO_ID) ?? []).length < 2) return;
  event.preventDefault();
  await addIds(text);
}));

export async function addIds(text) {
  const unknown = [];
  for (const id of text.match(HPO_ID)) {
    const { hits } = await get("/terms", { q: id.toUpperCase().replace("_", ":"), limit: 1 });
    if (hits.length) add(hits[0], "hpo");
    else unknown.push(id);
  }
  if (unknown.length) throw new Error(`Not added, because HPO has no such phenotype: ${unknown.join(", ")}.`);
}

function add({ id, label }, field) {
  if (!chosen.has(id)) chosen.set(id, { label, field });
  draw();
  announce(`${label} is on the list`);
}

function draw() {
  byId("terms").replaceChildren(...[...chosen].map(([id, entry]) => item(id, entry)));
  byId("terms").dispatchEvent(new Event("change", { bubbles: true }));
}

function item(id, entry) {
  const onchange = (event) => (entry.field = event.target.checked ? "excluded" : "hpo");
  const checked = entry.field === "excluded";
  const box = element("input", { type: "checkbox", checked, ariaLabel: `${entry.label} excluded`, onchange });
  const remove = () => {
    chosen.delete(id);
    draw();
    byId("term").focus();
    announce(`${entry.label} removed`);
  };
  return element(
    "li",
    {},
    element("span", { className: "name", title: id }, entry.label),
    entry.field === "disease" ? muted(id) : element("label", { className: "switch muted" }, box, "excluded"),
    removeButton(entry.label, remove),
  );
}

/** From a result's patient. */
export function setTerms({ terms = [], excluded = [] } = {}) {
  chosen.clear();
  for (const { id, label } of terms) chosen.set(id, { label, field: "hpo" });
  for (const { id, label } of excluded) chosen.set(id, { label, field: "excluded" });
  for (const box of boxes) box.clear();
  draw();
}

export const termsAreSettled = () => boxes.every((box) => box.isSettled());

export function termFields() {
  const fields = { hpo: [], excluded: [], disease: [] };
  for (const [id, { field }] of chosen) fields[field].push(id);
  return fields;
}
