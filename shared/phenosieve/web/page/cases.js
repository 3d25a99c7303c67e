// Earlier cases, each with all of its rankings.
import { get, remove } from "./api.js";
import { announce, byId, element, muted, reporting } from "./dom.js";
import { STATUS } from "./running.js";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const guarded = (action) => reporting(action, (text) => (byId("cases-problem").textContent = text));
let jobs = []; // newest first
let cursor = null;

export const listCases = guarded(async () => {
  byId("cases-problem").textContent = "";
  await load([], {});
});

async function load(known, query) {
  const page = await get("/jobs", { limit: 100, ...query });
  [jobs, cursor] = [[...known, ...page.jobs], page.next];
  draw();
}

function draw() {
  const wanted = byId("find").value.trim().toLowerCase();
  const fits = ({ case_id, files }) => [case_id, ...files.map(({ name }) => name)].join(" ").toLowerCase().includes(wanted);
  const cases = [...Map.groupBy(jobs, ({ origin }) => origin).values()].filter((rankings) => rankings.some(fits));
  byId("case-list").replaceChildren(...cases.map(item));
  byId("no-cases").hidden = cases.length > 0;
  byId("older").hidden = !cursor;
}

function item([latest, ...earlier]) {
  const link = (job, text) => element("a", { href: `#job/${job.id}` }, text);
  const date = (job) => when.format(new Date(job.created));
  const history = earlier.length > 0 && element("details", {},
    element("summary", { className: "muted" }, `${earlier.length} earlier ranking${earlier.length > 1 ? "s" : ""}`),
    ...earlier.map((job) => element("div", {}, link(job, date(job)), muted(` ${STATUS[job.status]}`))));
  const tone = { succeeded: "benign", failed: "pathogenic", timed_out: "pathogenic" }[latest.status] ?? "";
  const onclick = guarded(() => deleteCase(latest));
  return element("li", {},
    element("div", { className: "name" }, element("b", {}, link(latest, latest.case_id)),
      element("div", { className: "muted" }, latest.files.map(({ name }) => name).join(", ") || "phenotypes only")),
    element("div", {}, date(latest), history),
    element("div", {}, element("span", { className: `tag ${tone}` }, STATUS[latest.status])),
    element("button", { type: "button", ariaLabel: `Delete ${latest.case_id}`, onclick }, "Delete"));
}

async function deleteCase({ origin, case_id }) {
  if (!confirm(`Delete “${case_id}”, with its uploaded files and all its rankings? This cannot be undone.`)) return;
  await remove(`/jobs/${origin}`);
  jobs = jobs.filter((job) => job.origin !== origin);
  draw();
  byId("cases-title").focus();
  announce(`${case_id} deleted`);
}

byId("find").addEventListener("input", guarded(async () => {
  draw();
  while (cursor && byId("find").value) await load(jobs, { cursor });
}));
byId("older").addEventListener("click", guarded(() => load(jobs, { cursor })));
