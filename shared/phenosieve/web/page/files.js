// The case's files, each with a role that is guessed and that the user can change.
import { readDocument } from "./api.js";
import { announce, byId, element, muted, removeButton, reporting, showProblem } from "./dom.js";
import { vcfSamples } from "./header.js";

const ROLES = { vcf: "VCF", ped: "PED file", phenopacket: "Phenopacket", frequency_table: "Frequencies" };
const LARGEST_PED_BYTES = 2 ** 20;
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

export function nameFromFiles() {
  const first = entries.find(({ role }) => role === "vcf") ?? entries.find(({ role }) => role === "phenopacket");
  return first?.file.name.replace(/\.(vcf|bcf|json|ya?ml)(\.b?gz)?$/i, "").slice(0, 200) ?? "";
}

/** The fields of the case that the files fill, and the files to upload. */
export async function fileFields() {
  await adding;
  const having = (wanted) => entries.filter(({ role }) => role === wanted).map(({ file }) => file);
  const [ped, phenopacket, frequencies] = ["ped", "phenopacket", "frequency_table"].map((role) => {
    if (having(role).length > 1) throw new Error(`A case takes only one file of the kind “${ROLES[role]}”.`);
    return having(role)[0];
  });
  const empty = entries.find(({ file }) => !file.size);
  if (empty) throw new Error(`${empty.file.name} is empty.`);
  if (ped?.size > LARGEST_PED_BYTES) throw new Error(`${ped.name} is too large to be a PED file.`);
  const fields = {
    vcf: having("vcf").map(({ name }) => name),
    frequency_table: frequencies?.name,
    ped: await ped?.text(),
    phenopacket: phenopacket && (await readDocument(phenopacket)),
  };
  return { fields, uploads: [...having("vcf"), ...having("frequency_table")] };
}
