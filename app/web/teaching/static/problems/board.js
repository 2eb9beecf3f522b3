// Draws the painter's map, route and cursor into its SVG, where cell centres are whole numbers.

const LARGEST_CELL_PIXELS = 72;
const ZOOMED_CELL_PIXELS = 36;
// As in painter.css.
const SHARE_OF_HEIGHT = 0.7;

const point = ([row, column]) => `${column} ${row}`;
const line = ([, origin, end]) => `M${point(origin)}L${point(end)}`;
const square = (cell, side) => `M${point(cell)}m${-side / 2} ${-side / 2}h${side}v${side}h${-side}z`;

// A run of equal cells is a line one cell thick.
function runs(rows, symbol) {
  let path = "";
  rows.forEach((text, row) => {
    for (let start = text.indexOf(symbol), end; start >= 0; start = text.indexOf(symbol, end)) {
      for (end = start; text[end] === symbol; ) end++;
      path += `M${start - 0.5} ${row}h${end - start}`;
    }
  });
  return path;
}

export class Board {
  constructor(svg) {
    Object.assign(this, { svg, frame: svg.parentNode, height: 1, width: 1 });
  }

  draw(name, path) {
    this.svg.querySelector(name).setAttribute("d", path);
  }

  showCells(rows) {
    [this.height, this.width] = [rows.length, rows[0].length];
    this.svg.setAttribute("viewBox", `-0.5 -0.5 ${this.width} ${this.height}`);
    for (const path of this.svg.querySelectorAll("[data-symbol]")) {
      path.setAttribute("d", runs(rows, path.dataset.symbol));
    }
  }

  showRoute(legs) {
    const moves = legs.filter(([step]) => step.length === 1).map(line).join("");
    const shots = legs.filter(([step]) => step.length > 1);
    this.draw(".halo", moves);
    this.draw(".walked", moves);
    this.draw(".beam", shots.map(line).join(""));
    this.draw(".struck", shots.map(([, , end]) => square(end, 0.84)).join(""));
  }

  showCursor(cell) {
    this.draw(".cursor", square(cell, 0.94));
  }

  scrollToCursor() {
    this.svg.querySelector(".cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  centreOn([row, column]) {
    const { frame } = this;
    frame.scrollLeft = ((column + 0.5) / this.width) * frame.scrollWidth - frame.clientWidth / 2;
    frame.scrollTop = ((row + 0.5) / this.height) * frame.scrollHeight - frame.clientHeight / 2;
  }

  // At 0 the whole map fits, and at 1 a cell suits a finger. Tells whether the two differ.
  zoom(share) {
    const room = [this.frame.offsetWidth / this.width, Math.floor(innerHeight * SHARE_OF_HEIGHT) / this.height];
    const fitting = Math.min(LARGEST_CELL_PIXELS, ...room);
    const cell = fitting + share * Math.max(0, ZOOMED_CELL_PIXELS - fitting);
    this.svg.setAttribute("width", Math.floor(cell * this.width));
    this.svg.setAttribute("height", Math.floor(cell * this.height));
    this.svg.style.setProperty("--line-width", `${Math.max(0.11, 2 / cell)}px`);
    return fitting < ZOOMED_CELL_PIXELS;
  }

  nearest(row, column) {
    const within = (value, count) => Math.max(0, Math.min(count - 1, Math.floor(value)));
    return [within(row, this.height), within(column, this.width)];
  }

  cellUnder({ clientX, clientY }) {
    const { left, top, width, height } = this.svg.getBoundingClientRect();
    return this.nearest(((clientY - top) / height) * this.height, ((clientX - left) / width) * this.width);
  }
}
