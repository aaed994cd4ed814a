/** The part of the page's script that draws the grid. Only the rows in view exist, so a large fleet costs no more. */
export const GRID_SCRIPT = `
"use strict";
function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

/** Gives the function that shows a header row and so many rows. Each is a list of cells. */
function createGrid(grid, open) {
  const ROW_HEIGHT = 28, SPARE_ROWS = 3;
  const head = el("div", { role: "row", class: "head", "aria-rowindex": 1 });
  const body = el("div", { role: "rowgroup", class: "body" });
  const drawn = new Map();
  let rows = 0, columns = 0, cellsOf, active = [0, 0];
  grid.append(head, body);
  const cellAt = ([row, column]) => drawn.get(row)?.children[column];

  function draw() {
    const first = Math.max(Math.floor(grid.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const last = Math.min(first + Math.ceil((grid.clientHeight - head.offsetHeight) / ROW_HEIGHT) + 2 * SPARE_ROWS, rows);
    // The row with the focus stays, wherever the view has gone.
    const visible = new Set(rows > 0 ? [active[0]] : []);
    for (let row = first; row < last; row++) visible.add(row);
    for (const [row, node] of drawn) if (!visible.has(row) && drawn.delete(row)) node.remove();
    let next = null;
    for (const row of [...visible].sort((a, b) => b - a)) {
      if (!drawn.has(row)) {
        const node = el("div", { role: "row", "aria-rowindex": row + 2 }, cellsOf(row));
        node.style.top = row * ROW_HEIGHT + "px";
        drawn.set(row, body.insertBefore(node, next));
      }
      next = drawn.get(row);
    }
    cellAt(active)?.setAttribute("tabindex", 0);
  }

  function moveTo(row, column) {
    const left = cellAt(active);
    active = [Math.min(Math.max(row, 0), rows - 1), Math.min(Math.max(column, 0), columns - 1)];
    draw();
    const cell = cellAt(active);
    cell.focus({ preventScroll: true });
    if (left !== cell) left.removeAttribute("tabindex");
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  grid.addEventListener("scroll", draw);
  addEventListener("resize", draw);
  body.addEventListener("click", ({ target }) => {
    const cell = target.closest("[role=row] > *");
    if (!cell) return;
    moveTo(cell.parentNode.getAttribute("aria-rowindex") - 2, [...cell.parentNode.children].indexOf(cell));
    open(...active);
  });
  body.addEventListener("keydown", (event) => {
    const [row, column] = active;
    const page = Math.floor((grid.clientHeight - head.offsetHeight) / ROW_HEIGHT);
    const to = {
      ArrowUp: [row - 1, column], ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1], ArrowRight: [row, column + 1],
      PageUp: [row - page, column], PageDown: [row + page, column],
      Home: [event.ctrlKey ? 0 : row, 0], End: [event.ctrlKey ? rows : row, columns],
    }[event.key];
    if (to) moveTo(...to);
    else if (event.key === "Enter" || event.key === " ") open(row, column);
    else return;
    event.preventDefault();
  });

  return (header, amount, cells) => {
    [rows, columns, cellsOf, active] = [amount, header.length, cells, [0, 0]];
    head.replaceChildren(...header);
    body.replaceChildren();
    drawn.clear();
    body.style.height = rows * ROW_HEIGHT + "px";
    grid.setAttribute("aria-rowcount", rows + 1);
    grid.scrollTop = 0;
    draw();
  };
}
`;
