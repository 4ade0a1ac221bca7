/** @type {{step: string, event: string, caption: string, rows: number, cols: number, changes: number[]}[]} */
const frames = data.frames.map(([step, event, caption, rows, cols, changes]) => ({ step, event, caption, rows, cols, changes }));
const KEYFRAME = 64;

/** @param {Uint32Array} cells @param {number} index @returns {Uint32Array} The cells after that frame. */
function applied(cells, index) {
  const { rows, cols, changes } = frames[index];
  if (cells.length !== rows * cols) cells = new Uint32Array(rows * cols);
  for (let at = 0; at < changes.length; at += 2) cells[changes[at]] = changes[at + 1];
  return cells;
}

/** @type {Uint32Array[]} The cells of every 64th frame, so that any frame is a few changes away. */
const keyframes = [];
frames.reduce((cells, _, index) => {
  cells = applied(cells, index);
  if (index % KEYFRAME === 0) keyframes.push(cells.slice());
  return cells;
}, new Uint32Array());

let current = 0;
let timer = 0;
/** @type {string[]} What each cell of the board shows now. */
let shown = [];
const board = el("div", { class: "board", role: "img" });
const statusLine = el("p", { class: "status", id: "status", "aria-live": "polite" });
const caption = el("p", { id: "caption" });
const stacks = el("ul", { id: "stacks", class: "stacks" });
const viewport = el("div", { class: "scroll viewport" }, board);
/** Whether the step box holds what the user is typing, which playing must leave alone. */
let isTyping = false;
const stepInput = el("input", {
  id: "step",
  class: "step",
  style: `width:calc(${Math.max(4, frames.at(-1).step.length)}ch + 28px)`,
  inputmode: "numeric",
  focus: () => (isTyping = true),
  input: () => (isTyping = true),
  keydown: (event) => event.key === "Enter" && goToStep(stepInput.value),
  change: () => goToStep(stepInput.value),
  blur: () => (isTyping = false),
});
const position = el("span", { class: "faint", id: "position" });
const slider = el("input", { type: "range", min: 0, max: frames.length - 1, value: 0, "aria-label": "Frame", input: () => go(Number(slider.value)) });
const playButton = el("button", { id: "play", style: "min-width:5em", click: () => play(!timer) }, "Play");
const speed = el("select", { "aria-label": "Frames per second", change: () => play(timer > 0) }, ...[2, 8, 60].map((rate) => el("option", { value: rate }, `${rate}/s`)));
const widest = data.palette.reduce((most, [, label]) => Math.max(most, label.length), 1);
const tallest = data.palette.reduce((most, [, , stack]) => Math.max(most, stack.length), 0);

/** @param {number} rows @param {number} cols @returns {void} */
function layOut(rows, cols) {
  const room = Math.min(board.parentElement.clientWidth - 8, Math.max(innerHeight * 0.62, 360) * (cols / Math.max(rows, 1)));
  const gap = cols > 24 ? 1 : 2;
  const side = Math.max(Math.min(Math.floor(room / Math.max(cols, 1)) - gap, 64), tallest > 1 ? 24 : 7);
  const font = Math.max(Math.min(side * 0.5, (side * 1.35) / widest), widest > 1 ? 9 : 5);
  board.style.cssText = `grid-template-columns:repeat(${cols},${tallest ? `${side}px` : "1fr"});--side:${side}px;--gap:${gap}px;--font:${font}px`;
  board.replaceChildren();
  for (let cell = 0; cell < rows * cols; cell++) board.append(el("div"));
  board.dataset.shape = `${rows} ${cols}`;
  shown = [];
}

/** @param {HTMLElement} node @param {number} number Its place in the palette. @param {boolean} changed @returns {void} */
function paint(node, number, changed) {
  const [colour, label, stack] = data.palette[number];
  node.className = `cell ${colour}${changed ? " changed" : ""}`;
  const layers = stack.length + (label ? 1 : 0);
  node.style.cssText = `--paint:var(--${colour})` + (stack.length ? `;font-size:min(var(--side)*${0.95 / Math.max(2, ...stack.map((piece) => piece.length))},var(--side)/${layers * 1.2})` : "");
  const ground = el("span", { class: tallest > 1 ? "ground" : "" }, label);
  node.replaceChildren(ground, ...stack.map((piece) => el("span", { class: "piece" }, piece)));
}

/** @param {HTMLElement} box @param {?Element} node Scrolls the box, and never the page, until the node is in view. @returns {void} */
function reveal(box, node) {
  if (!node) return;
  const outer = box.getBoundingClientRect();
  const inner = node.getBoundingClientRect();
  if (inner.left < outer.left || inner.right > outer.left + box.clientWidth) box.scrollLeft += inner.left - outer.left - box.clientWidth / 2;
  if (inner.top < outer.top || inner.bottom > outer.top + box.clientHeight) box.scrollTop += inner.top - outer.top - box.clientHeight / 2;
}

/** @param {Uint32Array} cells @param {number} cols Lists the pieces in words, since a cell may be too small to show them. @returns {void} */
function listStacks(cells, cols) {
  const lines = [];
  cells.forEach((number, place) => {
    const [, , stack] = data.palette[number];
    if (stack.length) lines.push(el("li", {}, `row ${Math.floor(place / cols) + 1}, column ${(place % cols) + 1}: ${stack.join(" ")}`));
  });
  stacks.replaceChildren(...lines);
}

/** @param {number} index @returns {void} */
function show(index) {
  current = Math.max(0, Math.min(index, frames.length - 1));
  const frame = frames[current];
  let cells = keyframes[Math.floor(current / KEYFRAME)].slice();
  for (let next = current - (current % KEYFRAME) + 1; next <= current; next++) cells = applied(cells, next);
  if (board.dataset.shape !== `${frame.rows} ${frame.cols}`) layOut(frame.rows, frame.cols);
  const changed = new Set(current > 0 ? frame.changes.filter((_, at) => at % 2 === 0) : []);
  const nodes = [...board.children];
  cells.forEach((number, place) => {
    const look = `${number} ${changed.has(place)}`;
    if (shown[place] !== look) paint(nodes[place], number, changed.has(place));
    shown[place] = look;
  });
  const closes = data.cycle?.frame === current ? ` ↻ the cycle closes: this is the state after step ${data.cycle.step}, so the run never ends by itself` : "";
  statusLine.textContent = `Step ${frame.step}${frame.event ? ": " : ""}${frame.event}${closes}`;
  board.setAttribute("aria-label", `${statusLine.textContent}. ${frame.caption}`);
  caption.textContent = frame.caption;
  position.textContent = `frame ${current + 1} of ${frames.length}`;
  slider.value = current;
  if (!isTyping) stepInput.value = frame.step;
  if (tallest) listStacks(cells, frame.cols);
  reveal(viewport, board.querySelector(".changed"));
  document.querySelectorAll("[data-depth]").forEach((node) => node.classList.toggle("now", node.dataset.depth === frame.step));
  reveal(document.getElementById("depths"), document.querySelector(".now"));
}

/** @param {boolean} playing @returns {void} */
function play(playing) {
  clearInterval(timer);
  if (playing && current === frames.length - 1) show(0);
  timer = playing ? setInterval(() => (current < frames.length - 1 ? show(current + 1) : play(false)), 1000 / speed.value) : 0;
  playButton.textContent = playing ? "Pause" : "Play";
  statusLine.setAttribute("aria-live", playing ? "off" : "polite");
  if (!playing) linkToStep();
}

/** @returns {void} Makes the page's address that of the frame in view. Within a step, frames count from 1. */
function linkToStep() {
  const { step } = frames[current];
  const earlier = current - frames.findIndex((frame) => frame.step === step);
  history.replaceState(null, "", `#step=${step}${earlier ? `&frame=${earlier + 1}` : ""}`);
}

/** @param {number} index @returns {void} */
function go(index) {
  show(index);
  play(false);
}

/** @param {string} text @param {number} [number] Goes to that frame of that step, or else to the next step that has one. @returns {void} */
function goToStep(text, number = 1) {
  isTyping = false;
  if (!/^\s*\d+\s*$/.test(text)) return show(current);
  const first = frames.findIndex((frame) => BigInt(frame.step) >= BigInt(text));
  const last = frames.findLastIndex((frame) => BigInt(frame.step) === BigInt(text));
  go(first < 0 ? Infinity : Math.max(first, Math.min(first + number - 1, last)));
}

/** @returns {void} */
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  goToStep(link.get("step") ?? "", parseInt(link.get("frame")) || 1);
}

/** @returns {HTMLElement} */
function depthChart() {
  const most = data.depths.reduce((a, b) => Math.max(a, b), 1);
  const rows = data.depths.flatMap((count, depth) => [
    el("span", { class: "number", "data-depth": depth }, `${depth}`),
    el("div", { "data-depth": depth }, bar(count / most)),
    el("span", { class: "number", "data-depth": depth }, count.toLocaleString("en")),
  ]);
  const isCut = data.depths.length <= Number(data.steps);
  return card("States per depth", el("div", { class: "depths scroll", id: "depths" }, ...rows), isCut && el("p", { class: "faint" }, "Deeper layers are too large to count here."));
}

/** @type {(label: string, name: string, target: () => number) => HTMLElement} */
const jumpButton = (label, name, target) => el("button", { "aria-label": name, title: name, click: () => go(target()) }, label);
const controls = el(
  "div",
  { class: "controls" },
  jumpButton("«", "First frame", () => 0),
  jumpButton("‹", "Previous frame", () => current - 1),
  playButton,
  jumpButton("›", "Next frame", () => current + 1),
  jumpButton("»", "Last frame", () => Infinity),
  speed,
  el("label", {}, "Step ", stepInput),
  data.cycle && jumpButton("↻ Cycle", "Go to where the cycle closes", () => data.cycle.frame),
);
const help = el("p", { class: "faint" }, "← and → step, Home and End jump, Space plays. An outline marks what changed. The page's address links to the frame.");
const stackList = tallest > 0 && el("div", {}, el("p", { class: "faint" }, "Pieces, from the bottom of each stack:"), stacks);
// The controls and the board come first, so that no text that wraps can move them.
const player = card("", controls, el("div", { class: "controls" }, slider, position), viewport, statusLine, caption, stackList, help);
const isAnswerShort = data.answer.length < 200;
const noteList = [...(isAnswerShort ? [] : [data.answer]), ...data.notes].map((note) => el("p", {}, note));
const notes = card(isAnswerShort ? `Answer: ${data.answer}` : "Answer", el("div", { id: "notes", class: "scroll", style: "max-height:12em" }, ...noteList));
heading(data.problem, data.case);
main.append(data.depths.length ? el("div", { class: "columns" }, player, el("div", { style: "min-width:0" }, notes, depthChart())) : el("div", {}, player, notes));

addEventListener("keydown", (event) => {
  const targets = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity };
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === speed || event.target === stepInput) return;
  if (event.key in targets) go(targets[event.key]);
  else if (event.key === " ") play(!timer);
  else return;
  event.preventDefault();
});
// A button is pressed when Space goes up, and that would be the last one that was clicked.
addEventListener("keyup", (event) => event.key === " " && event.target.matches("button") && event.preventDefault());
addEventListener("hashchange", followLink);
addEventListener("resize", () => {
  board.dataset.shape = "";
  show(current);
});
followLink();
