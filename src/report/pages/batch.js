/** @type {{case: string, verdict: string, seconds: number, memory_bytes: ?number, details: string[], input: ?string, order: number}[]} */
const reports = data.reports.map((report, order) => ({ ...report, order }));
const PAGE = 300;
const view = { verdict: "", column: "order", descending: false, rows: PAGE };
const body = el("tbody", { id: "cases" });
const count = el("span", { class: "faint", id: "count", "aria-live": "polite" });
const search = el("input", { type: "search", placeholder: "Filter by name", "aria-label": "Filter by name", input: () => update({ rows: PAGE }) });
const more = el("button", { click: () => update({ rows: view.rows + PAGE }) }, "Show more");

const tally = new Map([["", reports.length]]);
reports.forEach((report) => tally.set(report.verdict, (tally.get(report.verdict) ?? 0) + 1));
const filters = [...tally].map(([verdict, total]) => el("button", { "data-verdict": verdict, click: () => update({ verdict, rows: PAGE }) }, `${verdict || "All"} ${total}`));
const headers = [["verdict", "Verdict"], ["order", "Case"], ["seconds", "Time"], ["memory_bytes", "Memory"]].map(([column, title], index) => {
  /** @type {() => void} Numbers sort largest first, until the heading is chosen again. */
  const click = () => update({ column, descending: view.column === column ? !view.descending : index > 1 });
  return el("th", { class: index > 1 ? "number" : "", "data-column": column }, el("button", { click }, title, el("span")));
});

/** @param {(typeof reports)[number]} report @param {boolean} isOpen @returns {HTMLElement} */
function caseRow(report, isOpen) {
  const parts = [el("pre", {}, report.details.join("\n")), report.input != null && el("div", { class: "faint" }, "Input"), report.input != null && el("pre", {}, report.input || "(empty)")];
  const name = passes(report.verdict) ? report.case : el("details", isOpen ? { open: "" } : {}, el("summary", {}, report.case), ...parts);
  return el("tr", {}, verdictCell(report.verdict), el("td", { class: "name" }, name), el("td", { class: "number" }, report.seconds ? duration(report.seconds) : "–"), el("td", { class: "number" }, bytes(report.memory_bytes)));
}

/** @param {Partial<typeof view>} change @returns {void} */
function update(change) {
  const { verdict, column, descending, rows } = Object.assign(view, change);
  const chosen = reports.filter((report) => (!verdict || report.verdict === verdict) && report.case.toLowerCase().includes(search.value.toLowerCase()));
  chosen.sort((a, b) => (descending ? -1 : 1) * (((a[column] ?? 0) > (b[column] ?? 0)) - ((a[column] ?? 0) < (b[column] ?? 0))) || a.order - b.order);
  const first = chosen.find((report) => !passes(report.verdict));
  body.replaceChildren(...chosen.slice(0, rows).map((report) => caseRow(report, report === first)));
  count.textContent = `${Math.min(rows, chosen.length)} of ${chosen.length} shown`;
  more.hidden = chosen.length <= rows;
  filters.forEach((button) => button.setAttribute("aria-pressed", button.dataset.verdict === verdict));
  for (const header of headers) {
    const isSorted = header.dataset.column === column;
    header.setAttribute("aria-sort", isSorted ? (descending ? "descending" : "ascending") : "none");
    header.querySelector("span").textContent = isSorted ? (descending ? " ↓" : " ↑") : "";
  }
}

const slowest = [...reports].sort((a, b) => b.seconds - a.seconds).slice(0, 5);
const slowRows = slowest.map((report) => el("tr", {}, el("td", { class: "name" }, report.case), el("td", { class: "number" }, duration(report.seconds)), el("td", { style: "width:35%" }, bar(report.seconds / (slowest[0].seconds || 1)))));
const failures = reports.filter((report) => !passes(report.verdict)).length;
heading(failures ? `✗ ${failures} of ${reports.length} cases failed` : "✓ No case failed", data.summary);
main.append(
  card("Cases", el("div", { class: "controls" }, ...filters, search), el("div", { class: "scroll" }, el("table", {}, el("thead", {}, el("tr", {}, ...headers)), body)), el("div", { class: "controls" }, more, count)),
  card("The slowest", el("div", { class: "scroll" }, el("table", { id: "slowest" }, ...slowRows))),
);
update({});
