"use strict";
const byId = (id) => document.getElementById(id);
const genes = [...document.querySelectorAll(".gene")];
const shownGenes = () => genes.filter((gene) => !gene.hidden);
const naturally = new Intl.Collator("en", { numeric: true }).compare;
const orders = {
  rank: () => 0,
  gene: (a, b) => naturally(a.gene, b.gene),
  phenotype: (a, b) => b.matched - a.matched,
  position: (a, b) => naturally(searchable(a.position), searchable(b.position)),
};
// So that `chr16:72,050,942` finds `16:72050942`.
const searchable = (text) => text.toLowerCase().replace(/,|\bchr(?=\w+:)/g, "");

function passes({ keywords, mode, traits, rank }) {
  const wanted = { mode: byId("mode")?.value, trait: byId("trait").value };
  const text = searchable(keywords);
  return searchable(byId("search").value).split(/\s+/).every((word) => text.includes(word))
    && (!wanted.mode || mode === wanted.mode)
    && (!wanted.trait || traits.split(" ").includes(wanted.trait))
    && Number(rank) <= Number(byId("limit").value);
}

function update() {
  for (const gene of genes) gene.hidden = !passes(gene.dataset);
  const order = orders[byId("sort").value];
  byId("genes").append(...[...genes].sort((a, b) => order(a.dataset, b.dataset)));
  const shown = shownGenes().length;
  byId("shown").textContent = shown < genes.length ? `Filtered: ${shown} of ${genes.length} shown.` : "";
  byId("no-match").hidden = shown > 0;
  labelToggle();
}

const allOpen = () => shownGenes().every((gene) => gene.open);

function labelToggle() {
  byId("toggle").textContent = allOpen() ? "Close all" : "Open all";
}

function toggleAll() {
  const open = !allOpen();
  for (const gene of shownGenes()) gene.open = open;
}

function reveal(gene) {
  gene.hidden = false;
  gene.open = true;
}

function openForPrinting() {
  const closed = document.querySelectorAll("details:not([open])");
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
}

// Every printed page names its case.
document.documentElement.style.setProperty("--case", `"${CSS.escape(document.querySelector("h1").textContent)} · "`);
addEventListener("beforeprint", openForPrinting);

if (genes.length) {
  byId("controls").hidden = false;
  byId("controls").addEventListener("input", update);
  byId("toggle").addEventListener("click", toggleAll);
  byId("print").addEventListener("click", () => print());
  byId("genes").addEventListener("toggle", labelToggle, true);
  for (const link of document.querySelectorAll(".leaders a")) {
    link.addEventListener("click", () => reveal(byId(link.hash.slice(1))));
  }
  labelToggle();
}
