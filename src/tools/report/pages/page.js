/** @type {any} What the command wrote for this page. */
const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");

/**
 * An element. Strings among the children become text, never markup.
 * @param {string} tag
 * @param {Record<string, string | number | Function>} attributes A function is a listener for the event of that name.
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {HTMLElement}
 */
function el(tag, attributes = {}, ...children) {
  const isSvg = ["svg", "line", "polyline", "text", "g", "title"].includes(tag);
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

/** @param {string} title @param {...Node} children @returns {HTMLElement} */
function card(title, ...children) {
  return el("section", { class: "card" }, title && el("h2", {}, title), ...children);
}

/** @param {string} title @param {string} subtitle @returns {void} */
function heading(title, subtitle) {
  document.title = `${title} · statewalk`;
  main.append(el("h1", {}, title), el("p", { class: "faint" }, subtitle));
}

/** @param {number} value @param {[number, string][]} units Largest first. @returns {string} */
function scaled(value, units) {
  const [size, unit] = units.find(([size]) => value >= size * 0.9995) ?? units.at(-1);
  return `${Number((value / size).toPrecision(3))}${unit}`;
}

/** @type {(seconds: number) => string} */
const duration = (seconds) => scaled(seconds, [[1, " s"], [1e-3, " ms"], [1e-6, " µs"], [1e-9, " ns"]]);
/** @type {(count: number) => string} */
const amount = (count) => scaled(count, [[1e12, "T"], [1e9, "G"], [1e6, "M"], [1e3, "k"], [1, ""]]);
/** @type {(count: number) => string} */
const bytes = (count) => scaled(count, [[2 ** 30, " GiB"], [2 ** 20, " MiB"], [1024, " KiB"], [1, " B"]]);
/** @type {(count: ?number) => string} */
const memory = (count) => (count === null ? "not measured" : count ? bytes(count) : "none");
/** @type {(verdict: string) => boolean} */
const passes = (verdict) => verdict === "AC" || verdict === "DONE";

/** @param {string} verdict @returns {HTMLElement} */
function verdictCell(verdict) {
  return el("td", { class: passes(verdict) ? "good" : "bad" }, `${passes(verdict) ? "✓" : "✗"} ${verdict}`);
}

/** @param {number} share From 0 to 1. @param {?[number, number]} [ends] The whisker's, as shares too. @returns {HTMLElement} */
function bar(share, ends) {
  const fill = el("div", { class: "bar", style: `width:${100 * share}%` });
  const whisker = ends && ends[1] > ends[0] && el("div", { class: "whisker", style: `left:${100 * ends[0]}%;width:${100 * (ends[1] - ends[0])}%` });
  return el("div", { class: "track" }, fill, whisker);
}
