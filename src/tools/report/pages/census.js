/** @type {bigint[]} They come as text, because a number of JavaScript has only 53 bits. */
const counts = data.counts.map(BigInt);
const total = counts.reduce((sum, count) => sum + count, 0n);
/** @type {(count: bigint) => string} */
const grouped = (count) => count.toLocaleString("en-US");

/** @type {(first: number, end: number) => number} The distance of the widest layer among these, and of equal ones the first. */
const widestOf = (first, end) => first + counts.slice(first, end).reduce((best, count, place, part) => (count > part[best] ? place : best), 0);
const widest = widestOf(0, counts.length);

heading(`Census of ${data.problem}`, `${data.case}: ${grouped(total)} ${data.unit} at distances 0 to ${counts.length - 1}. ${data.ending}`);
main.append(el("p", { id: "widest" }, `The widest layer here is at distance ${widest}, with ${grouped(counts[widest])} ${data.unit}.`));

/** @returns {HTMLElement} */
function table() {
  const cell = (/** @type {string} */ tag, /** @type {string} */ text) => el(tag, { class: "number" }, text);
  const body = el("tbody", { id: "layers" });
  let sum = 0n;
  for (const [distance, count] of counts.entries()) {
    sum += count;
    const growth = distance ? (Number(count) / Number(counts[distance - 1])).toFixed(3) : "–";
    body.append(el("tr", {}, ...[`${distance}`, grouped(count), grouped(sum), growth].map((text) => cell("td", text))));
  }
  const titles = ["Distance", data.unit === "classes" ? "Classes" : "States", "Total", "Growth"];
  return card("Table", el("div", { class: "scroll" }, el("table", {}, el("thead", {}, el("tr", {}, ...titles.map((text) => cell("th", text)))), body)));
}

/** @param {boolean} log @returns {HTMLElement} */
function curve(log) {
  const stride = Math.ceil(counts.length / 400);
  const distances = Array.from({ length: Math.ceil(counts.length / stride) }, (_, group) => widestOf(group * stride, (group + 1) * stride));
  const points = distances.map((distance) => ({ x: distance, y: Number(counts[distance]) }));
  const remark = stride > 1 ? `Of each ${stride} layers, the widest is drawn.` : "";
  const series = [{ name: data.unit, style: 0, points }];
  return chart(log ? "On a logarithmic scale" : "By distance", remark, series, { label: "distance", format: String, log: false }, { label: data.unit, format: amount, log });
}

const farthest = data.farthest && card(`A state at distance ${counts.length - 1}`, el("pre", {}, data.farthest));
main.append(el("div", { class: "columns" }, el("div", {}, curve(false), curve(true), farthest), table()));
