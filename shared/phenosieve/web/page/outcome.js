// A finished job: its report, its files, what changed, and why a gene is missing.
import { post } from "./api.js";
import { announce, byId, element, muted, reporting } from "./dom.js";

const MOVES_SHOWN = 8;
const TERMS_SHOWN = 5;
let shown = null;

export function showOutcome(job, files, changes) {
  shown = job;
  byId("welcome").hidden = true;
  byId("outcome").hidden = false;
  byId("answer").hidden = true;
  const url = (name) => `/downloads/${job.id}/${name}`;
  const links = files
    .filter(({ name }) => name !== "changes.json")
    .map(({ name }) => element("a", { href: url(name), download: `${job.case_id}.${name}` }, name));
  const inTab = element("a", { href: url("report.html"), target: "_blank" }, "Open in a tab");
  byId("downloads").replaceChildren(inTab, muted("Save:"), ...links);
  // A new frame each time, so that Back goes to the earlier ranking and not only to its report.
  byId("report").replaceChildren(element("iframe", { src: url("report.html"), title: "The report" }));
  byId("changes").hidden = !changes;
  if (changes) byId("changes").replaceChildren(...describe(changes, job));
}

export function hideOutcome({ welcome }) {
  shown = null;
  byId("welcome").hidden = !welcome;
  byId("outcome").hidden = true;
  byId("report").replaceChildren();
}

function named(verb, terms) {
  const labels = terms.slice(0, TERMS_SHOWN).map(({ label }) => label).join(", ");
  return labels && `${verb} ${labels}${terms.length > TERMS_SHOWN ? ` and ${terms.length - TERMS_SHOWN} more` : ""}. `;
}

function describe({ terms_added, terms_removed, genes }, job) {
  const moves = genes.slice(0, MOVES_SHOWN).map(({ gene, old_rank, new_rank, reasons }) =>
    element("span", { className: "move", title: reasons.join("; ") },
      element("i", {}, gene), ` ${old_rank ?? "unranked"} → ${new_rank ?? "unranked"}`),
  );
  const summary = element("p", {}, element("b", {}, "Ranked again. "), named("Added", terms_added),
    named("Removed", terms_removed), !genes.length && "The top ten are unchanged.", ...moves);
  return [summary, element("a", { href: `#job/${job.parent}`, className: "nowrap" }, "Previous ranking")];
}

function showAnswer(text) {
  const lines = text.split("\n").map((line) => element("p", { className: line.startsWith(" ") ? "muted" : "" }, line));
  byId("answer-text").replaceChildren(...lines);
  byId("answer").hidden = false;
  announce(lines[0].textContent);
}

byId("why").addEventListener("submit", reporting(async (event) => {
  event.preventDefault();
  const job = shown;
  showAnswer("Looking…");
  const { text } = await post(`/jobs/${job.id}/why`, { query: byId("query").value.trim() });
  if (job === shown) showAnswer(text);
}, showAnswer));

byId("dismiss").addEventListener("click", () => {
  byId("answer").hidden = true;
  byId("query").focus();
});
