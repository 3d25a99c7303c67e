// The address says what is shown: nothing for a new case, `#cases`, or `#job/ID`.
import { listCases } from "./cases.js";
import { byId } from "./dom.js";
import { leave, newCase, openJob } from "./workbench.js";

function route() {
  const listing = location.hash === "#cases";
  const job = location.hash.match(/^#job\/([0-9a-f]{32})$/)?.[1];
  leave();
  byId("cases").hidden = !listing;
  byId("workbench").hidden = listing;
  byId("cases-link").ariaCurrent = listing ? "page" : null;
  if (listing) listCases();
  else if (job) openJob(job);
  else newCase();
}

addEventListener("hashchange", route);
byId("new-link").addEventListener("click", () => location.hash || route());
route();
