/** @type {{case: string, verdict: string, seconds: number, memory_bytes: ?number, is_too_quick: boolean, details: string[], input: ?string, order: number}[]} */
const reports = data.reports.map((report, order) => ({ ...report, order }));
const PAGE = 300;
/** The page's address holds the filter and the order, so that they outlast a reload. */
const link = new URLSearchParams(location.hash.slice(1));
const view = { filter: link.get("verdict") ?? "All", column: link.get("sort") ?? "order", descending: link.has("descending"), rows: PAGE };
const body = el("tbody", { id: "cases" });
const count = el("span", { class: "faint", id: "count", "aria-live": "polite" });
const search = el("input", { type: "search", value: link.get("name") ?? "", placeholder: "Filter by name", "aria-label": "Filter by name", input: () => update({ rows: PAGE }) });
const more = el("button", { click: () => update({ rows: view.rows + PAGE }) }, "Show more");

const failures = reports.filter((report) => !passes(report.verdict));
/** @type {Set<number>} The failures that are open, by their `order`. They stay so however the table is sorted or filtered. */
const opened = new Set(failures.slice(0, 1).map((report) => report.order));
/** @type {(report: (typeof reports)[number], filter: string) => boolean} */
const isIn = (report, filter) => filter === "All" || filter === report.verdict || (filter === "Failed" && !passes(report.verdict));
const filters = ["All", ...(failures.length ? ["Failed"] : []), ...new Set(reports.map((report) => report.verdict))].map((filter) =>
  el("button", { "data-filter": filter, click: () => update({ filter, rows: PAGE }) }, `${filter} ${reports.filter((report) => isIn(report, filter)).length}`),
);
const headers = [["verdict", "Verdict"], ["order", "Case"], ["seconds", "Time"], ["memory_bytes", "Memory"]].map(([column, title], index) => {
  /** @type {() => void} Numbers sort largest first, until the heading is chosen again. */
  const click = () => update({ column, descending: view.column === column ? !view.descending : index > 1 });
  return el("th", { class: index > 1 ? "number" : "", "data-column": column }, el("button", { click }, title, el("span")));
});

/** A phone shows no scroll bars, so the heading of an input says when some of it is out of sight. */
const overflows = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const isCut = target.scrollWidth > target.clientWidth || target.scrollHeight > target.clientHeight;
    target.previousElementSibling.textContent = isCut ? "Input (scroll for more)" : "Input";
  }
});

/**
 * A case's row, and for a failure one below it with the details. That spans the table, so that a grid has room.
 * @param {(typeof reports)[number]} report
 * @returns {HTMLElement[]}
 */
function caseRows(report) {
  const figures = [report.seconds ? duration(report.seconds) : "–", report.memory_bytes ? bytes(report.memory_bytes) : "–"];
  /** @type {(name: Node | string) => HTMLElement} */
  const row = (name) => el("tr", { class: "case" }, verdictCell(report.verdict), el("td", { class: "name" }, name), ...figures.map((text) => el("td", { class: "number" }, text)));
  if (passes(report.verdict)) return [row(report.case)];
  const input = report.input == null ? [] : [el("div", { class: "faint" }, "Input"), el("pre", { class: "input" }, report.input || "(empty)")];
  if (input.length) overflows.observe(input[1]);
  const details = el("tr", { class: "details" }, el("td", { colspan: 4 }, el("pre", {}, report.details.join("\n")), ...input));
  const toggle = el("button", { class: "toggle", click: () => setOpen(details.hidden) }, report.case);
  /** @param {boolean} isOpen @returns {void} */
  function setOpen(isOpen) {
    details.hidden = !isOpen;
    toggle.setAttribute("aria-expanded", isOpen);
    if (isOpen) opened.add(report.order);
    else opened.delete(report.order);
  }
  setOpen(opened.has(report.order));
  return [row(toggle), details];
}

/** @param {Partial<typeof view>} change @returns {void} */
function update(change) {
  const { filter, column, descending, rows } = Object.assign(view, change);
  const chosen = reports.filter((report) => isIn(report, filter) && report.case.toLowerCase().includes(search.value.toLowerCase()));
  chosen.sort((a, b) => (descending ? -1 : 1) * (((a[column] ?? 0) > (b[column] ?? 0)) - ((a[column] ?? 0) < (b[column] ?? 0))) || a.order - b.order);
  const parts = [["verdict", filter !== "All" && filter], ["name", search.value], ["sort", column !== "order" && column], ["descending", descending]];
  history.replaceState(null, "", `#${new URLSearchParams(parts.filter(([, value]) => value))}`);
  overflows.disconnect();
  body.replaceChildren(...chosen.slice(0, rows).flatMap(caseRows));
  count.textContent = `${Math.min(rows, chosen.length)} of ${chosen.length} shown`;
  more.hidden = chosen.length <= rows;
  filters.forEach((button) => button.setAttribute("aria-pressed", button.dataset.filter === filter));
  for (const header of headers) {
    const isSorted = header.dataset.column === column;
    header.setAttribute("aria-sort", isSorted ? (descending ? "descending" : "ascending") : "none");
    header.querySelector("span").textContent = isSorted ? (descending ? " ↓" : " ↑") : "";
  }
}

const slowest = [...reports].sort((a, b) => b.seconds - a.seconds).slice(0, 5);
const slowRows = slowest.map((report) => el("tr", {}, el("td", { class: "name" }, report.case), el("td", { class: "number" }, duration(report.seconds)), el("td", { style: "width:35%" }, bar(report.seconds / (slowest[0].seconds || 1)))));
const unmeasured = reports.some((report) => report.is_too_quick) && el("p", { class: "faint" }, "A program's memory is sampled, so it is left out where the program ended within 50 ms.");
heading(failures.length ? `✗ ${failures.length} of ${reports.length} cases failed` : "✓ No case failed", data.summary);
if (data.subject) main.append(el("p", { id: "subject" }, data.subject));
main.append(
  card("Cases", el("div", { class: "controls" }, ...filters, search), el("div", { class: "scroll" }, el("table", {}, el("thead", {}, el("tr", {}, ...headers)), body)), el("div", { class: "controls" }, more, count), unmeasured),
  card("The slowest", el("div", { class: "scroll" }, el("table", { id: "slowest" }, ...slowRows))),
);
update(filters.some((button) => button.dataset.filter === view.filter) ? {} : { filter: "All" });
