/**
 * @typedef {{low: number, high: number}} Interval
 * @typedef {object} Result What a row of one case and an engine's standing over many have in common.
 * @property {string} engine
 * @property {number} seconds
 * @property {number} table_seconds
 * @property {?number} ratio
 * @property {?Interval} ratio_interval
 * @property {?number} memory_bytes
 * @typedef {Result & {cases: number, solved: number}} Standing
 * @typedef {Result & {problem: string, case: string, verdict: string, threads: number, states: number, input_bytes: number,
 *   memory_is_measured: boolean, message: ?string, change: ?string, finds?: {seconds: number, best: number}[]}} Row
 */

const isSuite = data.problems.length > 1;
/** @type {Row[]} */
const rows = data.rows.map((row) => ({
  ...row,
  case: isSuite ? `${row.problem} ${row.case}` : row.case,
  memory_bytes: row.memory_is_measured ? row.memory_bytes : null,
}));
/** @type {Axis} */
const timeAxis = { label: "time", format: duration, log: true };
/** @type {(ratio: number) => string} */
const times = (ratio) => `${Number(ratio.toPrecision(3)).toLocaleString("en")}×`;
/** @type {<T>(values: T[]) => T[]} */
const distinct = (values) => [...new Set(values)];
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A table of engines. On a narrow screen each row becomes a block, in which a cell shows its column's title.
 * @template {Result} T
 * @param {T[]} results
 * @param {(result: T) => HTMLElement} outcome The cell that says what the engine solved.
 * @param {(result: T) => string[]} marks
 * @param {[string, (result: T) => string][]} more Further columns.
 * @returns {HTMLElement}
 */
function resultTable(results, outcome, marks, more) {
  // Ratios span orders of magnitude, so the bars are logarithmic, and begin at a half.
  const widest = Math.max(2, ...results.map((result) => result.ratio_interval?.high ?? result.ratio ?? 1));
  /** @type {(ratio: number) => number} */
  const share = (ratio) => Math.max(0, Math.log(2 * ratio) / Math.log(2 * widest));
  /** @type {[string, (result: T) => string][]} */
  const columns = [
    ["Against the best", ({ ratio }) => (ratio ? times(ratio) : "–")],
    ["95% interval", ({ ratio_interval: ends }) => (ends ? `${times(ends.low)} to ${times(ends.high)}` : "–")],
    ["Time", (result) => (result.ratio ? duration(result.seconds) : "–")],
    ["Tables", (result) => (result.table_seconds ? duration(result.table_seconds) : "–")],
    ["Memory", (result) => memory(result.memory_bytes)],
    ...more,
  ];
  const body = results.map((result) => {
    const ends = result.ratio_interval;
    const picture = result.ratio ? bar(share(result.ratio), ends && [share(ends.low), share(ends.high)]) : el("span", { class: "faint" }, result.message);
    return el(
      "tr",
      { "data-engine": result.engine },
      el("td", { class: "engine" }, result.engine, ...marks(result).map((mark) => el("span", { class: "mark" }, mark))),
      outcome(result),
      el("td", { class: "picture" }, picture),
      ...columns.map(([title, text]) => el("td", { class: "number", "data-title": title }, text(result))),
    );
  });
  const head = el("tr", {}, ...["Engine", "Result", ""].map((title) => el("th", {}, title)), ...columns.map(([title]) => el("th", { class: "number" }, title)));
  return el("table", { class: "results" }, el("thead", {}, head), el("tbody", {}, ...body));
}

/** @param {Standing} standing @param {Standing} best @returns {boolean} Whether the two are within 3%, or their intervals meet. */
function isAsFast(standing, best) {
  return standing.ratio <= 1.03 * best.ratio || standing.ratio_interval?.low <= best.ratio_interval?.high;
}

/** @param {Standing[]} standings @param {boolean} areRivals Whether all ran on the same cases. @returns {HTMLElement} */
function summary(standings, areRivals) {
  const most = Math.max(1, ...standings.map((standing) => standing.solved));
  const finishers = standings.filter((standing) => areRivals && standing.solved === most);
  /** @type {(figure: keyof Standing) => Standing[]} */
  const least = (figure) => {
    const known = finishers.filter((standing) => standing[figure] !== null);
    return known.filter((standing) => known.every((other) => standing[figure] <= other[figure]));
  };
  /** @type {(title: string, figure: keyof Standing, winners: Standing[]) => [string, Standing[]]} */
  const award = (title, figure, winners) => {
    const isOutdone = standings.some((other) => other.solved < most && other[figure] !== null && other[figure] < winners[0]?.[figure]);
    return [`${winners.length > 1 ? "tied for " : ""}${title}${isOutdone ? ` of those that solved ${most}` : ""}`, winners];
  };
  const [best] = least("ratio");
  const fastest = finishers.filter((standing) => best && isAsFast(standing, best));
  const onceBuilt = least("seconds").filter((standing) => standing.table_seconds > 0 && !fastest.includes(standing));
  const awards = [award("fastest", "ratio", fastest), ["fastest once its table is built", onceBuilt], award("smallest", "memory_bytes", least("memory_bytes"))];
  return resultTable(
    standings,
    ({ solved, cases }) => el("td", { class: solved === cases ? "good" : "bad" }, `${solved} of ${cases}`),
    (standing) => awards.filter(([, winners]) => winners.includes(standing)).map(([mark]) => mark),
    [],
  );
}

/** @param {Row[]} own The rows of one case. @returns {HTMLElement} */
function sideBySide(own) {
  const states = ["States", (row) => (row.states ? amount(row.states) : "–")];
  const change = ["Against the baseline", (row) => row.change];
  return resultTable(own, (row) => verdictCell(row.verdict), () => [], own[0].change ? [states, change] : [states]);
}

/** @param {Row[]} among @param {(own: Row[]) => Series["points"]} points @returns {Series[]} */
function perEngine(among, points) {
  const series = (name, style) => ({ name, style, points: points(among.filter((row) => row.engine === name)).sort((a, b) => a.x - b.x) });
  return distinct(among.map((row) => row.engine)).map(series);
}

/** @param {Row[]} among @returns {HTMLElement} */
function cactus(among) {
  const series = perEngine(among, (own) => {
    const solved = own.filter((row) => passes(row.verdict)).map((row) => ({ y: Math.max(row.seconds + row.table_seconds, 1e-9), note: row.case }));
    return solved.sort((a, b) => a.y - b.y).map((point, index) => ({ ...point, x: index + 1 }));
  });
  const remark = "Each engine's cases from quickest to slowest, with its tables. Lower and longer is better.";
  return chart("Cases solved", remark, series, { label: "cases", format: String, log: false }, timeAxis);
}

/** @param {Row[]} among The rows of one problem. @returns {HTMLElement[]} */
function chartsBySize(among) {
  // Inputs of one length, such as puzzle boards, differ in the states that they take.
  const lengths = among.map((row) => row.input_bytes);
  const byStates = Math.max(...lengths) < 4 * Math.min(...lengths) && among.some((row) => row.states > 0);
  const sizes = new Map();
  among.forEach((row) => sizes.set(row.case, Math.max(sizes.get(row.case) ?? 1, byStates ? row.states : row.input_bytes)));
  /** @type {Axis} */
  const sizeAxis = byStates ? { label: "size: the most states that any engine visited", format: amount, log: true } : { label: "size of the input", format: bytes, log: true, base: 4 };
  /** @type {(value: (row: Row) => ?number) => Series[]} */
  const againstSize = (value) =>
    perEngine(among, (own) => own.filter((row) => value(row) > 0).map((row) => ({ x: sizes.get(row.case), y: value(row), note: row.case, stopped: !passes(row.verdict) })));
  return [
    chart("Time against size", "Building tables is left out. ✗ marks a run that failed or hit a limit.", againstSize((row) => row.seconds), sizeAxis, timeAxis),
    chart("Memory against size", "The peak, with tables. A run that has none, or was not measured, is left out.", againstSize((row) => row.memory_bytes), sizeAxis, { label: "memory", format: bytes, log: true, base: 4 }),
  ];
}

/** @param {Row[]} among The rows of one problem. @param {string} chosen A case, or else the one that took longest is drawn. @returns {HTMLElement[]} */
function bestAgainstTime(among, chosen) {
  const anytime = among.filter((row) => row.finds?.length && (!chosen || row.case === chosen));
  if (!anytime.length) return [];
  const { case: name } = anytime.reduce((a, b) => (b.seconds > a.seconds ? b : a));
  const series = perEngine(among, (own) => {
    const row = own.find((row) => row.case === name && row.finds?.length);
    if (!row) return [];
    const last = row.finds.at(-1);
    const end = { x: Math.max(row.seconds, last.seconds, 1e-9), y: last.best, stopped: !passes(row.verdict) };
    return [...row.finds.map((find) => ({ x: Math.max(find.seconds, 1e-9), y: find.best })), end];
  });
  const remark = `On ${name}. A line ends where its engine has ended; ✗ marks one that had not proven its answer.`;
  const bestAxis = { label: "best so far", format: (value) => value.toLocaleString("en"), log: false, isFitted: true };
  const steps = series.filter((line) => line.points.length).map((line) => ({ ...line, isStepped: true }));
  return [chart("Best against time", remark, steps, timeAxis, bestAxis)];
}

/** @returns {HTMLElement} */
function speedUps() {
  const series = perEngine(data.scaling, (own) => own.map((row) => ({ x: row.threads, y: own[0].seconds / row.seconds, note: row.case })));
  return chart("Speed-up by threads", "On each engine's slowest solved case.", series, { label: "threads", format: String, log: false }, { label: "speed-up", format: times, log: false });
}

const table = el("div", { class: "scroll", id: "table", tabindex: 0 });
const remark = el("p", { class: "faint" });
const charts = el("div", { class: "columns", id: "charts" });
const problemChoice = el("select", { "aria-label": "Problem", change: showProblem }, el("option", { value: "" }, "All problems"), ...data.problems.map(({ name }) => el("option", {}, name)));
const caseChoice = el("select", { "aria-label": "Case", change: showCase });

/** @returns {{name: string, standings: Standing[]} | undefined} The problem in view, unless all are. */
function chosenProblem() {
  return isSuite ? data.problems[problemChoice.selectedIndex - 1] : data.problems[0];
}

/** @returns {void} */
function showCase() {
  const problem = chosenProblem();
  const isSummary = caseChoice.selectedIndex === 0;
  table.replaceChildren(isSummary ? summary((problem ?? data).standings, Boolean(problem)) : sideBySide(rows.filter((row) => row.case === caseChoice.value)));
  const among = rows.filter((row) => !problem || row.problem === problem.name);
  const ofProblem = problem ? [...bestAgainstTime(among, caseChoice.value), ...chartsBySize(among)] : [];
  charts.replaceChildren(cactus(among), ...ofProblem, ...(data.scaling.length ? [speedUps()] : []));
  const overCases = "Over the cases that an engine solved: the geometric mean of its ratios, the sum of its times, its longest build of tables and its highest peak. ";
  const overProblems = "Engines run on different problems here; choose one to see its fastest and its smallest. ";
  remark.textContent = `${isSummary ? overCases : ""}${isSummary && !problem ? overProblems : ""}A ratio counts the time for tables. The bars are logarithmic.`;
}

/** @returns {void} */
function showProblem() {
  const problem = chosenProblem();
  const among = rows.filter((row) => !problem || row.problem === problem.name);
  caseChoice.replaceChildren(el("option", { value: "" }, "All cases"), ...distinct(among.map((row) => row.case)).map((name) => el("option", { value: name }, name)));
  showCase();
}

const extent = `${counted(data.standings.length, "engine")} on ${counted(distinct(rows.map((row) => row.case)).length, "case")}, ${counted(rows[0].threads, "thread")}`;
heading(`Benchmark of ${isSuite ? `${data.problems.length} problems` : data.problems[0].name}`, extent);
main.append(
  card("Engines side by side", el("div", { class: "controls" }, isSuite && problemChoice, caseChoice), table, remark),
  charts,
  card("Machine and method", el("p", { id: "machine" }, data.machine), el("p", { class: "faint" }, data.method)),
);
showProblem();
