// The form beside the report: a new case, or a finished one to rank again.
import { get, post, remove } from "./api.js";
import { announce, byId, reporting, showProblem } from "./dom.js";
import { addFiles, offerProbands, showFiles, withFiles } from "./files.js";
import { optionFields, setOptions } from "./options.js";
import { hideOutcome, showOutcome } from "./outcome.js";
import { STATUS, showProgress, submit, watch } from "./running.js";
import { addIds, setTerms, termFields, termsAreSettled } from "./terms.js";

let open = null; // the finished job that is shown, and the form as that job filled it
let visit = new AbortController(); // aborted when the user goes elsewhere, so that late replies are dropped

export function leave() {
  visit.abort();
  visit = new AbortController();
  setBusy(false);
  showProblem("");
}

export function newCase() {
  open = null;
  byId("stale").hidden = true;
  setOptions({});
  setTerms();
  showFiles();
  hideOutcome({ welcome: true });
  byId("rank").textContent = "Rank genes";
  document.title = "phenosieve";
}

export async function openJob(id) {
  newCase();
  hideOutcome({ welcome: false });
  await whileBusy(async (cancelled, left) => {
    const job = await watch(await get(`/jobs/${id}`), cancelled, left);
    if (job.status !== "succeeded") throw failure(job);
    await show(job, left);
  });
}

const failure = (job) => new Error(job.error?.message ?? `The job is ${job.waiting_for ? `waiting for ${job.waiting_for}` : STATUS[job.status]}.`);

async function show(job, left) {
  const [fields, result, { files }, changes] = await Promise.all([
    ...["case", "result", "downloads"].map((part) => get(`/jobs/${job.id}/${part}`)),
    job.parent && get(`/jobs/${job.id}/changes`).catch(() => null),
  ]);
  left.throwIfAborted();
  showFiles(job.files);
  offerProbands(result.family.samples);
  setOptions({ ...fields, sex: fields.sex && result.patient.sex, proband: result.family.samples[0] });
  setTerms(result.patient);
  showOutcome(job, files, changes);
  open = { job, options: optionFields(), terms: termFields() };
  byId("stale").hidden = true;
  byId("rank").textContent = "Rank again";
  document.title = "Result · phenosieve"; // no case name: titles stay in the browser's history
  announce(result.genes.length ? `Ranked. First is ${result.genes[0].gene}.` : "Ranked. There are no candidates.");
}

function setBusy(busy) {
  byId("inputs").disabled = busy;
  byId("example").disabled = busy;
  byId("progress").hidden = !busy;
  byId("rank").hidden = busy;
}

async function whileBusy(work) {
  const [cancel, left] = [new AbortController(), visit.signal];
  byId("cancel").onclick = () => cancel.abort();
  showProblem("");
  showProgress("Starting");
  setBusy(true);
  try {
    await work(cancel.signal, left);
  } catch (error) {
    if (!left.aborted) showProblem(cancel.signal.aborted ? "Cancelled." : error.message);
  } finally {
    if (!left.aborted) setBusy(false);
  }
}

async function startNew(cancelled) {
  const { fields, uploads } = await withFiles({ ...optionFields(), ...termFields() });
  const stated = Object.entries(fields).filter(([, value]) => value !== null);
  return submit(Object.fromEntries(stated), uploads, cancelled);
}

/** Only what the user has changed, so that the rest stays exactly as it was submitted. */
function changedFields() {
  const differ = (one, other) => JSON.stringify(one) !== JSON.stringify(other);
  const [options, terms] = [optionFields(), termFields()];
  options.id ??= open.options.id;
  const changed = Object.entries(options).filter(([name, value]) => differ(value, open.options[name]));
  return { ...Object.fromEntries(changed), ...(differ(terms, open.terms) && terms) };
}

function startAgain() {
  const changes = changedFields();
  if (changes.hpo?.length === 0 && !changes.disease.length) throw new Error("Give a term that the patient has.");
  return post(`/jobs/${open.job.id}/rerank`, { changes });
}

async function rank(cancelled, left) {
  const started = await (open ? startAgain() : startNew(cancelled));
  left.throwIfAborted();
  const before = location.hash;
  history.pushState(null, "", `#job/${started.id}`); // a reload now finds the running job
  const job = await watch(started, cancelled, left);
  if (job.status === "succeeded") {
    await show(job, left);
    return byId("outcome").focus();
  }
  // The form still holds all that the job held, ready to be mended and sent again.
  history.replaceState(null, "", before || "#");
  await remove(`/jobs/${job.id}`);
  throw failure(job);
}

byId("case").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!termsAreSettled() || byId("inputs").disabled) return;
  const ranking = whileBusy(rank);
  byId("cancel").focus({ preventScroll: true });
  await ranking;
  if (byId("problem").textContent) byId("rank").focus();
});

byId("case").addEventListener("change", reporting(() => {
  byId("stale").hidden = !open || !Object.keys(changedFields()).length;
}));

byId("example").addEventListener("click", reporting(async ({ target: { dataset } }) => {
  newCase();
  const vcf = await (await fetch(`/page/${dataset.vcf}`)).blob();
  await Promise.all([addFiles([new File([vcf], dataset.vcf)]), addIds(dataset.terms)]);
  byId("rank").focus();
}));

// Anywhere on the page: a near miss would otherwise make the browser leave it for the file.
const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => carriesFiles(event) && event.preventDefault());
addEventListener("drop", reporting((event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  if (!byId("drop").checkVisibility() || byId("inputs").disabled) throw new Error("Start a new case for other files.");
  return addFiles([...event.dataTransfer.files]);
}));
