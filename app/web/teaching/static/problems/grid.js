// A map while it is painted. Each function gives a new one: {rows, parameters}.
// `kinds` is {plain, unique}: the symbol of the plainest cell, and those that stand exactly once.

export const written = ({ rows, parameters }) =>
  [[rows.length, rows[0].length, ...parameters].join(" "), ...rows, ""].join("\n");

function withCell(rows, [row, column], symbol) {
  const changed = [...rows];
  changed[row] = rows[row].slice(0, column) + symbol + rows[row].slice(column + 1);
  return changed;
}

function placeOf(rows, symbol) {
  const row = rows.findIndex((text) => text.includes(symbol));
  return row < 0 ? null : [row, rows[row].indexOf(symbol)];
}

// A unique cell can be moved, but not painted over.
export function painted(grid, cell, symbol, kinds) {
  const present = grid.rows[cell[0]][cell[1]];
  if (present === symbol || kinds.unique.includes(present)) return grid;
  const former = kinds.unique.includes(symbol) && placeOf(grid.rows, symbol);
  const rows = former ? withCell(grid.rows, former, kinds.plain) : grid.rows;
  return { ...grid, rows: withCell(rows, cell, symbol) };
}

export function wiped(grid, kinds) {
  const kept = (symbol) => (kinds.unique.includes(symbol) ? symbol : kinds.plain);
  return { ...grid, rows: grid.rows.map((text) => [...text].map(kept).join("")) };
}

// Unique cells that would be cut off move to the nearest cell that remains.
export function resized(grid, height, width, kinds) {
  let rows = Array.from({ length: height }, (_, row) =>
    (grid.rows[row] ?? "").slice(0, width).padEnd(width, kinds.plain),
  );
  for (const symbol of kinds.unique.filter((each) => !placeOf(rows, each))) {
    const [formerRow, formerColumn] = placeOf(grid.rows, symbol);
    const distance = ([row, column]) => Math.abs(row - formerRow) + Math.abs(column - formerColumn);
    const free = rows
      .flatMap((text, row) => [...text].map((_, column) => [row, column]))
      .filter(([row, column]) => !kinds.unique.includes(rows[row][column]));
    if (!free.length) return grid;
    rows = withCell(rows, free.reduce((a, b) => (distance(b) < distance(a) ? b : a)), symbol);
  }
  return { ...grid, rows };
}

// The cells after `from`, up to `to`. A fast stroke jumps over some.
export function cellsBetween(from, to) {
  const steps = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
  return Array.from({ length: steps }, (_, step) =>
    [0, 1].map((axis) => Math.round(from[axis] + ((to[axis] - from[axis]) * (step + 1)) / steps)),
  );
}
