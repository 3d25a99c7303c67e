// The case's files, each with a role that is guessed and that the user can change.
import { readAs } from "./api.js";
import { announce, byId, element, muted, removeButton, reporting, showProblem } from "./dom.js";
import { vcfSamples } from "./header.js";

// By the field of the case that each fills.
const ROLES = {
  vcf: "VCF",
  ped: "PED file",
  phenopacket: "Phenopacket",
  hpo: "List of terms",
  genes: "Gene panel",
  intervals: "BED intervals",
  frequency_table: "Frequencies",
};
const UPLOADED = ["vcf", "frequency_table"]; // the others travel inside the case
const LARGEST_INLINE_BYTES = 2 * 2 ** 20;
let entries = []; // { file, role, samples }
let adding = Promise.resolve();

byId("picker").addEventListener("change", reporting(({ target }) => {
  const picked = [...target.files];
  target.value = "";
  return addFiles(picked);
}));

export function addFiles(files) {
  showProblem("");
  const added = adding.then(() => add(files));
  adding = added.catch(() => {});
  return added;
}

async function add(files) {
  for (const file of files.filter(({ name }) => !/\.(tbi|csi|idx)$/i.test(name))) {
    const samples = await vcfSamples(file);
    entries = entries.filter((entry) => entry.file.name !== file.name);
    entries.push({ file, role: samples ? "vcf" : roleByName(file.name), samples: samples ?? [] });
  }
  draw();
  announce(`${entries.length} files chosen`);
}

function roleByName(name) {
  if (/\.(json|ya?ml)$/i.test(name)) return "phenopacket";
  if (/\.(ped|fam)(\.\w+)?$/i.test(name)) return "ped";
  if (/\.bed$/i.test(name)) return "intervals";
  return /\.(vcf|bcf)(\.\w+)?$/i.test(name) ? "vcf" : "";
}

function draw() {
  byId("files").replaceChildren(...entries.map(item));
  const vcfs = entries.filter(({ role }) => role === "vcf");
  offerProbands([...new Set(vcfs.flatMap(({ samples }) => samples))]);
  byId("case").elements.namedItem("id").placeholder = nameFromFiles();
}

export function offerProbands(samples) {
  const select = byId("case").elements.proband;
  const { value } = select;
  select.replaceChildren(select.options[0], ...samples.map((name) => new Option(name, name, false, name === value)));
}

function item(entry) {
  const { name } = entry.file;
  const options = Object.entries({ "": "What is it?", ...ROLES }).map(
    ([role, label]) => new Option(label, role, false, role === entry.role),
  );
  const onchange = ({ target }) => {
    entry.role = target.value;
    const row = entries.indexOf(entry);
    draw();
    byId("files").querySelectorAll("select")[row].focus();
  };
  const remove = () => {
    entries = entries.filter((other) => other !== entry);
    draw();
    byId("picker").focus();
  };
  const role = element("select", { ariaLabel: `Kind of ${name}`, required: true, onchange }, ...options);
  return element("li", {}, described(entry.file), role, removeButton(name, remove));
}

function described({ name, size }) {
  const amount = size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
  return element("span", { className: "name" }, `${name} `, element("small", { className: "nowrap" }, muted(amount)));
}

/** Shows a job's files, which cannot be changed; with none given, starts afresh. */
export function showFiles(kept) {
  entries = [];
  draw();
  byId("drop").hidden = Boolean(kept);
  if (kept?.length === 0) byId("files").append(element("li", {}, muted("No VCF: ranked by phenotype alone")));
  byId("files").append(...(kept ?? []).map((file) => element("li", {}, described(file))));
}

function nameFromFiles() {
  const first = entries.find(({ role }) => role === "vcf") ?? entries.find(({ role }) => role === "phenopacket");
  return first?.file.name.replace(/\.(vcf|bcf|json|ya?ml)(\.b?gz)?$/i, "").slice(0, 200) ?? "";
}

/** The typed fields with what the files add to them, and the files to upload. */
export async function withFiles(typed) {
  await adding;
  const fields = { ...typed, id: typed.id ?? (nameFromFiles() || null), vcf: [] };
  for (const { file, role } of entries) {
    const isList = Array.isArray(fields[role]);
    if (!isList && role in fields) throw new Error(`A case takes only one file of the kind “${ROLES[role]}”.`);
    const value = await valueOf(file, role);
    fields[role] = isList ? fields[role].concat(value) : value;
  }
  return { fields, uploads: entries.filter(({ role }) => UPLOADED.includes(role)).map(({ file }) => file) };
}

function valueOf(file, role) {
  if (!file.size) throw new Error(`${file.name} is empty.`);
  if (UPLOADED.includes(role)) return file.name;
  if (file.size > LARGEST_INLINE_BYTES) throw new Error(`${file.name} is over 2 MiB: too large for its kind.`);
  return readAs(role, file);
}
