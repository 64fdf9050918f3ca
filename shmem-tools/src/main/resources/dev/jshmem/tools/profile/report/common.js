// What all parts of the page share. Names reach the page through textContent and fillText alone, so they stay text.
"use strict";
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const KINDS = ["put", "get", "atomic", "collective"];
const ALL_KINDS = [...KINDS, "reduction"];
const group = data.matrix.groupSize;
const side = data.matrix.put.bytes.length;

const sum = (items, of = item => item) => items.reduce((total, item) => total + of(item), 0);
const max = (items, of = item => item) => items.reduce((most, item) => Math.max(most, of(item)), 0);
const ratio = (part, whole) => whole > 0 ? Math.min(1, part / whole) : 0;
const count = number => number.toLocaleString("en-US");
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = share => share > 0 && share < 0.001 ? "<0.1%" : `${+(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
const bytes = amount => scaled(amount, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"]);
const time = nanos => scaled(nanos, 1000, ["ns", "µs", "ms", "s"]);
const brief = number => scaled(number, 1000, ["", "k", "M", "G", "T"]).trim();

function scaled(amount, step, units) {
  let unit = 0;
  for (; amount >= step && unit < units.length - 1; unit++) amount /= step;
  return `${amount >= 100 ? Math.round(amount) : +amount.toPrecision(3)} ${units[unit]}`;
}

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), {textContent: text, className}));
}

/** A share of a PE's time is that of its main thread. The other threads' waits are shares of their own time. */
const mainWaitNanos = pe => pe.waitNanos - pe.otherThreads.waitNanos;
const mainNanos = sum(data.pes, pe => pe.recordedNanos), otherNanos = sum(data.pes, pe => pe.otherThreads.nanos);
const othersWait = data.pes.some(pe => pe.otherThreads.waitNanos > 0);
const missing = new Set(data.partial?.missing), stale = new Set(data.partial?.stale);
const themeColour = name => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const darkMode = matchMedia("(prefers-color-scheme: dark)");

function pesOf(index) {
  const first = index * group, last = Math.min(first + group, data.pes.length) - 1;
  return first === last ? `PE ${first}` : `PEs ${first}–${last}`;
}

/** Labels every step-th row or column, so that at most 16 have one. */
const labelStep = 2 ** Math.ceil(Math.log2(Math.max(1, side / 16)));

/** A column is [heading, class]. A cell is text, an element, or for a bar a list of [class, fraction of the width]. */
function table(id, columns, rows) {
  if (rows.length === 0) return add(byId(id), "caption", "There were none.", "note text");
  const head = byId(id).createTHead().insertRow(), body = byId(id).createTBody();
  for (const [heading, className] of columns) add(head, "th", heading, className ? "text" : "");
  for (const cells of rows) {
    const row = add(body, "tr");
    cells.forEach((cell, i) => {
      if (cell instanceof Element) return add(row, "td", "", "bar").append(cell);
      if (!Array.isArray(cell)) return add(row, "td", cell, columns[i][1]);
      const bar = add(add(row, "td", "", "bar"), "div");
      for (const [className, width] of cell) add(bar, "i", "", className).style.width = `${100 * width}%`;
    });
  }
}
