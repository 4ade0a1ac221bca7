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
  const closes = data.cycle?.frame === current ? ` ↻ the cycle closes: this is the state after step ${data.cycle.step}` : "";
  statusLine.textContent = `Step ${frame.step}${frame.event ? ": " : ""}${frame.event}${closes}`;
  board.setAttribute("aria-label", `${statusLine.textContent}. ${frame.caption}`);
  caption.textContent = frame.caption;
  position.textContent = `frame ${current + 1} of ${frames.length}`;
  slider.value = current;
  document.querySelectorAll("[data-depth]").forEach((node) => node.classList.toggle("now", node.dataset.depth === frame.step));
}

/** @param {boolean} playing @returns {void} */
function play(playing) {
  clearInterval(timer);
  if (playing && current === frames.length - 1) show(0);
  timer = playing ? setInterval(() => (current < frames.length - 1 ? show(current + 1) : play(false)), 1000 / speed.value) : 0;
  playButton.textContent = playing ? "Pause" : "Play";
  statusLine.setAttribute("aria-live", playing ? "off" : "polite");
}

/** @param {number} index @returns {void} */
function go(index) {
  play(false);
  show(index);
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
  data.cycle && jumpButton("↻ Cycle", "Go to where the cycle closes", () => data.cycle.frame),
);
const help = el("p", { class: "faint" }, "← and → step, Home and End jump, Space plays. An outline marks what changed.");
const player = card("", statusLine, el("div", { class: "scroll" }, board), caption, controls, el("div", { class: "controls" }, slider, position), help);
const notes = card(`Answer: ${data.answer}`, el("div", { id: "notes", class: "scroll", style: "max-height:12em" }, ...data.notes.map((note) => el("p", {}, note))));
heading(data.problem, data.case);
main.append(data.depths.length ? el("div", { class: "columns" }, player, el("div", { style: "min-width:0" }, notes, depthChart())) : el("div", {}, player, notes));

addEventListener("keydown", (event) => {
  const targets = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity };
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === speed) return;
  if (event.key in targets) go(targets[event.key]);
  else if (event.key === " " && !event.target.matches("button")) play(!timer);
  else return;
  event.preventDefault();
});
addEventListener("resize", () => {
  board.dataset.shape = "";
  show(current);
});
show(0);
