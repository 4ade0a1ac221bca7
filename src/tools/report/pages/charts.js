/** @typedef {{label: string, format: (value: number) => string, log: boolean, base?: number, isFitted?: boolean}} Axis A logarithmic one has its ticks at powers of `base`, or of 10. A linear one begins at 0, unless it is fitted. */
/** @typedef {{name: string, style: number, isStepped?: boolean, points: {x: number, y: number, note?: string, stopped?: boolean}[]}} Series */

/** Each series has its own mark, so that colour is never the only difference. */
const MARKS = ["●", "■", "▲", "◆", "▼", "★", "○", "□", "△", "◇", "▽"];

/**
 * @param {number[]} values
 * @param {Axis} axis
 * @returns {{ticks: number[], share: (value: number) => number}}
 */
function scaleFor(values, axis) {
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  if (axis.log) {
    const base = axis.base ?? 10;
    /** @type {(value: number) => number} */
    const power = (value) => Number((Math.log(value) / Math.log(base)).toFixed(9));
    const low = Math.floor(power(least));
    const stride = Math.ceil(Math.max(1, Math.ceil(power(most)) - low) / 6);
    const count = Math.max(1, Math.ceil((power(most) - low) / stride));
    return { ticks: Array.from({ length: count + 1 }, (_, tick) => base ** (low + tick * stride)), share: (value) => (power(value) - low) / (count * stride) };
  }
  const span = most - (axis.isFitted ? least : 0);
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(1, span / 6)));
  const stride = [1, 2, 5, 10].map((factor) => factor * magnitude).find((step) => 7 * step >= span);
  const low = axis.isFitted ? Math.floor(least / stride) * stride : 0;
  const count = Math.max(1, Math.ceil((most - low) / stride));
  return { ticks: Array.from({ length: count + 1 }, (_, tick) => low + tick * stride), share: (value) => (value - low) / (count * stride) };
}

/** @param {string} title @param {string} remark @param {Series[]} series @param {Axis} xAxis @param {Axis} yAxis @returns {HTMLElement} */
function chart(title, remark, series, xAxis, yAxis) {
  const points = series.flatMap((line) => line.points);
  if (!points.length) return card(title, el("p", { class: "faint" }, "Nothing to plot."));
  const [left, right, top, bottom] = [66, 436, 26, 246];
  const [across, up] = [scaleFor(points.map((point) => point.x), xAxis), scaleFor(points.map((point) => point.y), yAxis)];
  /** @type {(value: number) => number} */
  const x = (value) => left + (right - left) * across.share(value);
  /** @type {(value: number) => number} */
  const y = (value) => bottom - (bottom - top) * up.share(value);
  const svg = el("svg", { viewBox: "0 0 460 292", role: "img", "aria-label": `${title}. ${remark}` });
  for (const tick of across.ticks) {
    svg.append(el("line", { class: "rule", x1: x(tick), x2: x(tick), y1: top, y2: bottom }), el("text", { x: x(tick), y: bottom + 18, "text-anchor": "middle" }, xAxis.format(tick)));
  }
  for (const tick of up.ticks) {
    svg.append(el("line", { class: "rule", x1: left, x2: right, y1: y(tick), y2: y(tick) }), el("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, yAxis.format(tick)));
  }
  svg.append(el("text", { x: (left + right) / 2, y: 286, "text-anchor": "middle" }, xAxis.label), el("text", { x: 4, y: 13 }, yAxis.label));
  const legend = el("div", { class: "legend" });
  for (const { name, style, isStepped, points } of series) {
    const colour = `var(--s${style % 8})`;
    const mark = MARKS[style % MARKS.length];
    // A stepped line keeps each value until the next one is found.
    const corners = isStepped ? points.flatMap((point, place) => [{ x: point.x, y: (points[place - 1] ?? point).y }, point]) : points.filter((point) => !point.stopped);
    const line = corners.map((point) => `${x(point.x)},${y(point.y)}`);
    const group = el("g", { class: "series" });
    svg.append(group);
    group.append(el("polyline", { points: line.join(" "), style: `fill:none;stroke:${colour};stroke-width:1.5;opacity:.7` }));
    for (const point of points) {
      const tip = el("title", {}, `${name}${point.note ? ` on ${point.note}` : ""}: ${xAxis.format(point.x)}, ${yAxis.format(point.y)}${point.stopped ? " (stopped)" : ""}`);
      group.append(el("text", { x: x(point.x), y: y(point.y) + 4, "text-anchor": "middle", style: `fill:${colour};font-size:12px` }, point.stopped ? "✗" : mark, tip));
    }
    // Among many lines, a name that is pointed at or tapped picks out its own.
    const pick = () => group.classList.add("picked");
    const drop = () => group.classList.remove("picked");
    legend.append(el("span", { tabindex: 0, mouseenter: pick, focus: pick, mouseleave: drop, blur: drop }, el("span", { style: `color:${colour}` }, `${mark} `), name));
  }
  return card(title, svg, legend, el("p", { class: "faint" }, remark));
}
