// The map painter's controls. It learns the cells and the header's numbers from the page.
// The form's text is what gets saved: painting writes it, and the judge reads what is typed there.

import { Board } from "./board.js";
import { cellsBetween, painted, resized, wiped, written } from "./grid.js";
import { solver } from "./solver.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MOST_UNDOS = 100;

const [svg, form, text, zoom, undo, place] = ["board", "save", "map", "zoom", "undo", "place"].map(
  (id) => document.getElementById(id),
);
const painter = document.querySelector(".painter");
const numbers = [...painter.querySelectorAll("[data-header]")];
const numberFaults = document.getElementById("number-faults");
const brushes = [...painter.querySelectorAll("[name=brush][data-name]")];
const ordinary = brushes.filter((brush) => !("unique" in brush.dataset));
const kinds = {
  plain: ordinary[0].value,
  unique: brushes.filter((brush) => !ordinary.includes(brush)).map((brush) => brush.value),
};
const board = new Board(svg);
const brushOf = (symbol) => brushes.find((brush) => brush.value === symbol);
const chosenSymbol = () => painter.querySelector("[name=brush]:checked").value;

// Null until the judge has read the text.
let grid = null;
let cursor = [0, 0];
const earlier = [];
// While a pointer is down: its id, and whether it has changed the map yet.
let stroke = null;

const ask = solver(form, form.querySelector("[formaction]").formAction, (solved) => {
  painter.classList.remove("stale");
  board.showRoute(solved?.legs ?? []);
  document.getElementById("short-answer").textContent = solved?.answer ?? "–";
  if (!solved && !grid) document.getElementById("as-text").open = true;
  if (!solved || (grid && written(solved) === written(grid))) return;
  remember();
  show({ rows: solved.rows, parameters: solved.parameters });
  showNumbers();
});

function askAnew() {
  painter.classList.add("stale");
  ask();
}

function remember() {
  if (grid && earlier.push(grid) > MOST_UNDOS) earlier.shift();
}

function show(newer) {
  grid = newer;
  board.showCells(grid.rows);
  undo.disabled = !earlier.length;
  fit();
  moveCursor(board.nearest(...cursor));
}

const headerOf = ({ rows, parameters }) => [rows.length, rows[0].length, ...parameters];

function showNumbers() {
  headerOf(grid).forEach((value, at) => {
    numbers[at].value = value;
    // From now on, a faulty number keeps the form from being sent.
    numbers[at].setAttribute("form", form.id);
  });
  checkNumbers();
}

// A number that the map did not take stays in its field, with the cause.
function checkNumbers() {
  const faults = headerOf(grid).map((value, at) => {
    const input = numbers[at];
    input.setCustomValidity("");
    if (input.valueAsNumber === value) return "";
    input.setCustomValidity(input.validity.valid ? numberFaults.dataset.tooSmall : input.dataset.range);
    return input.validationMessage;
  });
  numberFaults.textContent = faults.join(" ").trim();
  numberFaults.hidden = !numberFaults.textContent;
}

function fit() {
  const canZoom = board.zoom(zoom.valueAsNumber);
  const scroller = document.getElementById("scroller");
  zoom.parentNode.hidden = scroller.hidden = !canZoom;
  if (!canZoom && !chosenSymbol()) ordinary.at(-1).click();
}

function moveCursor(cell) {
  cursor = cell;
  board.showCursor(cell);
  const values = [cell[0] + 1, cell[1] + 1, brushOf(grid.rows[cell[0]][cell[1]]).dataset.name];
  const words = place.dataset.words.replace(/%(\d)/g, (_, at) => values[at - 1]);
  if (place.value !== words) place.value = words;
}

function adopt(newer) {
  show(newer);
  text.value = written(grid);
  text.dispatchEvent(new Event("input"));
}

function change(newer) {
  if (written(newer) === written(grid)) return;
  // A whole stroke is undone at once.
  if (!stroke?.hasPainted) remember();
  if (stroke) stroke.hasPainted = true;
  adopt(newer);
}

function paint(cells, symbol) {
  // A unique cell that is dragged would wipe out all that it passes, so each move starts afresh.
  const isUnique = kinds.unique.includes(symbol);
  const start = isUnique && stroke?.hasPainted ? earlier.at(-1) : grid;
  const touched = isUnique ? cells.slice(-1) : cells;
  if (symbol && touched.length) change(touched.reduce((each, cell) => painted(each, cell, symbol, kinds), start));
}

function goBack() {
  if (!earlier.length || stroke) return;
  adopt(earlier.pop());
  showNumbers();
}

svg.addEventListener("pointerdown", (event) => {
  if (!grid || event.button !== 0 || !event.isPrimary) return;
  svg.setPointerCapture(event.pointerId);
  stroke = { id: event.pointerId, hasPainted: false };
  moveCursor(board.cellUnder(event));
  paint([cursor], chosenSymbol());
});

svg.addEventListener("pointermove", (event) => {
  if (!grid || !event.isPrimary) return;
  const cell = board.cellUnder(event);
  if (stroke?.id === event.pointerId) paint(cellsBetween(cursor, cell), chosenSymbol());
  moveCursor(cell);
});

for (const name of ["pointerup", "pointercancel"]) {
  svg.addEventListener(name, ({ pointerId }) => stroke?.id === pointerId && (stroke = null));
}

svg.addEventListener("keydown", (event) => {
  const { key } = event;
  const hasCommand = event.ctrlKey || event.metaKey;
  if (!grid || event.altKey || (hasCommand && key !== "z")) return;
  const typed = brushOf(key) ?? brushOf(key.toUpperCase());
  if (hasCommand) {
    goBack();
  } else if (key in MOVES) {
    const from = cursor;
    moveCursor(board.nearest(from[0] + MOVES[key][0], from[1] + MOVES[key][1]));
    if (event.shiftKey) paint([from, cursor], chosenSymbol());
    board.scrollToCursor();
  } else if (typed || key === " " || key === "Enter") {
    typed?.click();
    paint([cursor], chosenSymbol());
  } else {
    return;
  }
  event.preventDefault();
});

for (const input of numbers) {
  // Typing 25 passes through 2, which must not cut the map for good, or stand if 25 is refused.
  let before = null;
  input.addEventListener("input", () => {
    if (!grid) return;
    before ??= grid;
    const [height, width, ...parameters] = numbers.map((each, at) => {
      each.setCustomValidity("");
      return each.validity.valid ? each.valueAsNumber : headerOf(before)[at];
    });
    change({ ...resized(before, height, width, kinds), parameters });
    checkNumbers();
  });
  input.addEventListener("blur", () => (before = null));
  // Enter would save the map.
  input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
}

painter.addEventListener("change", () => svg.classList.toggle("scrolling", !chosenSymbol()));
document.getElementById("wipe").addEventListener("click", () => grid && change(wiped(grid, kinds)));
undo.addEventListener("click", goBack);
text.addEventListener("input", askAnew);
zoom.addEventListener("input", () => {
  fit();
  board.centreOn(cursor);
});
addEventListener("resize", fit);

(ordinary[1] ?? ordinary[0]).checked = true;
document.getElementById("ask").hidden = true;
document.getElementById("as-text").open = false;
askAnew();
