/**
 * @typedef {object} Row
 * @property {string} case
 * @property {string} engine
 * @property {string} verdict
 * @property {number} threads
 * @property {number} seconds
 * @property {number} spread_seconds
 * @property {number} table_seconds
 * @property {number} states
 * @property {number} memory_bytes
 * @property {number} input_bytes
 * @property {?string} message
 * @property {?string} change
 */

/** @type {Row[]} */
const rows = data.rows;
const engines = [...new Set(rows.map((row) => row.engine))];
const cases = [...new Set(rows.map((row) => row.case))];
/** @type {Axis} */
const timeAxis = { label: "time", format: duration, log: true };

/** @param {Row[]} among @param {(own: Row[]) => Series["points"]} points @returns {Series[]} */
function perEngine(among, points) {
  return engines.map((name, style) => ({ name, style, points: points(among.filter((row) => row.engine === name)).sort((a, b) => a.x - b.x) }));
}

/** @param {string} name @returns {HTMLElement} */
function sideBySide(name) {
  const own = rows.filter((row) => row.case === name);
  const longest = Math.max(...own.filter((row) => passes(row.verdict)).map((row) => row.seconds + row.spread_seconds), 1e-9);
  /** @type {(text: string) => HTMLElement} */
  const number = (text) => el("td", { class: "number" }, text);
  const body = own.map((row) =>
    el(
      "tr",
      {},
      el("td", { style: "white-space:nowrap" }, row.engine),
      verdictCell(row.verdict),
      number(passes(row.verdict) ? `${duration(row.seconds)} ±${((100 * row.spread_seconds) / row.seconds).toFixed(1)}%` : "–"),
      el("td", { style: "width:38%;min-width:150px" }, passes(row.verdict) ? bar(row.seconds / longest, row.spread_seconds / longest) : el("span", { class: "faint" }, row.message)),
      number(row.table_seconds ? duration(row.table_seconds) : "–"),
      number(row.states ? amount(row.states) : "–"),
      number(bytes(row.memory_bytes)),
      row.change && number(row.change),
    ),
  );
  const titles = ["Engine", "Verdict", "Time", "", "Tables", "States", "Memory", ...(own[0].change ? ["Against the baseline"] : [])];
  return el("table", {}, el("tr", {}, ...titles.map((title, column) => el("th", { class: column > 1 ? "number" : "" }, title))), ...body);
}

// Inputs of one length, such as puzzle boards, differ in the states that they take.
const lengths = rows.map((row) => row.input_bytes);
const byStates = Math.max(...lengths) < 4 * Math.min(...lengths) && rows.some((row) => row.states > 0);
const sizes = new Map(cases.map((name) => [name, Math.max(1, ...rows.filter((row) => row.case === name).map((row) => (byStates ? row.states : row.input_bytes)))]));
/** @type {Axis} */
const sizeAxis = { label: byStates ? "size: the most states that any engine visited" : "size: bytes of input", format: amount, log: true };
/** @type {(value: (row: Row) => number) => Series[]} */
const againstSize = (value) => perEngine(rows, (own) => own.filter((row) => value(row) > 0).map((row) => ({ x: sizes.get(row.case), y: value(row), stopped: !passes(row.verdict) })));
const cactus = perEngine(rows, (own) => own.filter((row) => passes(row.verdict)).map((row) => Math.max(row.seconds, 1e-9)).sort((a, b) => a - b).map((y, index) => ({ x: index + 1, y })));
const speedUps = perEngine(data.scaling, (own) => own.map((row) => ({ x: row.threads, y: own[0].seconds / row.seconds })));

const table = el("div", { class: "scroll", id: "table", tabindex: 0 }, sideBySide(cases[0]));
const choice = el("select", { id: "case", "aria-label": "Case", style: "max-width:100%", change: () => table.replaceChildren(sideBySide(cases[choice.selectedIndex])) }, ...cases.map((name) => el("option", {}, name)));
heading(`Benchmark of ${data.problem}`, `${engines.length} engines on ${cases.length} ${cases.length === 1 ? "case" : "cases"}`);
main.append(
  card("Engines side by side", el("div", { class: "controls" }, choice), table),
  el(
    "div",
    { class: "columns", id: "charts" },
    chart("Time against size", "Log axes; building tables is left out. ✗ marks a run that failed or hit a limit.", againstSize((row) => row.seconds), sizeAxis, timeAxis),
    chart("Cases solved", "Each engine's cases from quickest to slowest. Lower and longer is better.", cactus, { label: "cases", format: String, log: false }, timeAxis),
    chart("Memory against size", "The peak that an engine accounts for; for a program, its resident peak.", againstSize((row) => row.memory_bytes), sizeAxis, { label: "bytes", format: amount, log: true }),
    chart("Speed-up by threads", "On each engine's slowest solved case.", speedUps, { label: "threads", format: String, log: false }, { label: "speed-up", format: (value) => `${Number(value.toPrecision(3))}×`, log: false }),
  ),
  card("Machine and method", el("p", { id: "machine" }, data.machine), el("p", { class: "faint" }, data.method)),
);
