// Draws the profile. Names reach the page through textContent alone, so they stay text.
"use strict";
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const KINDS = ["put", "get", "atomic", "collective"];
const group = data.matrix.groupSize;
const side = data.matrix.put.bytes.length;

const sum = (items, of = item => item) => items.reduce((total, item) => total + of(item), 0);
const max = (items, of = item => item) => items.reduce((most, item) => Math.max(most, of(item)), 0);
const ratio = (part, whole) => whole > 0 ? part / whole : 0;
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

function pesOf(index) {
  const first = index * group, last = Math.min(first + group, data.pes.length) - 1;
  return first === last ? `PE ${first}` : `PEs ${first}–${last}`;
}

/** Labels every step-th row or column, so that at most 16 have one. */
const labelStep = 2 ** Math.ceil(Math.log2(Math.max(1, side / 16)));

/** A column is [heading, class]. A cell is text, or for a bar a list of [class, fraction of the width]. */
function table(id, columns, rows) {
  if (rows.length === 0) return add(byId(id), "caption", "There were none.", "note text");
  const head = byId(id).createTHead().insertRow(), body = byId(id).createTBody();
  for (const [heading, className] of columns) add(head, "th", heading, className ? "text" : "");
  for (const cells of rows) {
    const row = add(body, "tr");
    cells.forEach((cell, i) => {
      if (!Array.isArray(cell)) return add(row, "td", cell, columns[i][1]);
      const bar = add(add(row, "td", "", "bar"), "div");
      for (const [className, width] of cell) add(bar, "i", "", className).style.width = `${100 * width}%`;
    });
  }
}

/** One column for each group of PEs. The parts are [class, share], stacked from the bottom. */
function columns(id, partsOf, describe) {
  const groups = Array.from({length: side}, (_, i) => data.pes.slice(i * group, (i + 1) * group));
  const parts = groups.map(partsOf), heights = parts.map(column => sum(column, part => part[1]));
  const highest = max(heights);
  const top = [0.001, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 0.75].find(limit => limit >= highest) ?? Math.ceil(highest - 1e-9);
  const show = (i, lead) => byId(`${id}-readout`).textContent = `${lead}${pesOf(i)}: ${describe(groups[i])}`;
  byId(id).dataset.top = percent(top);
  parts.forEach((column, i) => {
    const holder = add(byId(id), "div");
    for (const [className, share] of column) add(holder, "i", "", className).style.height = `${100 * share / top}%`;
    if (i % labelStep === 0) add(holder, "span", i * group);
    holder.onpointerenter = () => show(i, "");
  });
  if (highest > 0) show(heights.indexOf(highest), "Highest is ");
}

function drawHeader() {
  const hosts = [...new Set(data.pes.map(pe => pe.host))];
  const total = measure => sum(data.pes, pe => sum(KINDS, kind => pe[kind][measure]));
  const recorded = sum(data.pes, pe => pe.recordedNanos);
  document.title = `${data.program} – JShmem profile`;
  byId("program").textContent = data.program;
  byId("job").textContent = `${plural(data.pes.length, "PE")} on ${hosts.length > 4 ? plural(hosts.length, "host") : hosts.join(", ")}`
      + ` · ended ${new Date(data.endedAtMillis).toLocaleString()}`;
  for (const [name, value] of [
    ["Time recorded", time(max(data.pes, pe => pe.recordedNanos))],
    ["Data moved", bytes(total("bytes"))],
    ["Operations", brief(total("operations"))],
    ["Time spent waiting", percent(ratio(sum(data.pes, pe => pe.waitNanos), recorded))],
    ["Barrier time due to imbalance", percent(ratio(data.imbalance.lateNanos, data.imbalance.nanos))],
  ]) {
    const figure = add(byId("figures"), "div");
    add(figure, "dt", name);
    add(figure, "dd", value);
  }
}

const RAMP = [[222, 235, 190], [127, 205, 187], [44, 160, 196], [34, 94, 168], [20, 40, 110]];
const MARGIN = 84;
let chosen = null;

function colour(level) {
  const at = level * (RAMP.length - 1), i = Math.min(Math.floor(at), RAMP.length - 2);
  return `rgb(${RAMP[i].map((low, c) => Math.round(low + (RAMP[i + 1][c] - low) * (at - i)))})`;
}

function drawMatrix() {
  const canvas = byId("matrix"), pen = canvas.getContext("2d"), style = getComputedStyle(document.body);
  const kinds = byId("kind").value === "all" ? KINDS : [byId("kind").value], measure = byId("measure").value;
  const valueAt = (row, column) => sum(kinds, kind => data.matrix[kind][measure][row][column]);
  const values = Array.from({length: side * side}, (_, i) => valueAt(Math.floor(i / side), i % side));
  const most = max(values), format = measure === "bytes" ? bytes : brief;
  const logarithmic = byId("scale").value === "logarithmic";
  const edge = i => Math.round(MARGIN + i * (canvas.width - MARGIN) / side), gap = side > 64 ? 0 : side > 16 ? 1 : 3;
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.font = `${side > 4 ? 24 : 34}px system-ui, sans-serif`;
  values.forEach((value, i) => {
    const row = Math.floor(i / side), column = i % side, x = edge(column), y = edge(row);
    const level = logarithmic ? ratio(Math.log1p(value), Math.log1p(most)) : ratio(value, most);
    pen.fillStyle = value > 0 ? colour(level) : style.getPropertyValue("--empty");
    pen.fillRect(x, y, edge(column + 1) - x - gap, edge(row + 1) - y - gap);
    if (side <= 8 && value > 0) {
      pen.fillStyle = level > 0.5 ? "#fff" : "#1b2330";
      pen.fillText(format(value), edge(column + 0.5), edge(row + 0.5));
    }
  });
  pen.fillStyle = pen.strokeStyle = style.getPropertyValue("--faint");
  pen.font = "24px system-ui, sans-serif";
  for (let i = 0; i < side; i += labelStep) {
    pen.fillText(i * group, edge(i + 0.5), MARGIN - 20);
    pen.fillText(i * group, MARGIN - 30, edge(i + 0.5));
  }
  pen.fillText("target", edge(side / 2), 22);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText("caller", -edge(side / 2), 14);
  pen.restore();
  byId("least").textContent = most > 0 ? format(1) : "";
  byId("most").textContent = most > 0 ? format(most) : "";
  const busiest = values.indexOf(most), [row, column] = chosen ?? [Math.floor(busiest / side), busiest % side];
  if (chosen) {
    pen.lineWidth = 4;
    pen.strokeStyle = "#e6a117";
    pen.strokeRect(edge(column), edge(row), edge(column + 1) - edge(column) - gap, edge(row + 1) - edge(row) - gap);
  }
  byId("cell").textContent = most === 0 ? "There was no such traffic."
      : `${chosen ? "" : "Busiest is "}${pesOf(row)} → ${pesOf(column)}: ${describeCell(kinds, row, column)}`;
}

function describeCell(kinds, row, column) {
  return kinds.filter(kind => data.matrix[kind].operations[row][column] > 0)
      .map(kind => `${plural(data.matrix[kind].operations[row][column], kind)}, ${bytes(data.matrix[kind].bytes[row][column])}`)
      .join("; ") || "nothing";
}

function setUpMatrix() {
  const canvas = byId("matrix"), inside = index => Math.min(Math.max(index, 0), side - 1);
  const choose = cell => {
    if (String(cell) === String(chosen)) return;
    chosen = cell;
    drawMatrix();
  };
  const indexAt = offset => Math.floor((offset * canvas.width / canvas.clientWidth - MARGIN) * side / (canvas.width - MARGIN));
  canvas.onpointermove = event => choose([inside(indexAt(event.offsetY)), inside(indexAt(event.offsetX))]);
  canvas.onpointerleave = canvas.onblur = () => choose(null);
  canvas.onkeydown = event => {
    const step = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]}[event.key];
    if (!step) return;
    event.preventDefault();
    choose(chosen ? chosen.map((index, axis) => inside(index + step[axis])) : [0, 0]);
  };
  for (const kind of KINDS) add(byId("kind"), "option", kind);
  for (const id of ["kind", "measure", "scale"]) byId(id).onchange = drawMatrix;
  matchMedia("(prefers-color-scheme: dark)").onchange = drawMatrix;
  byId("ramp").style.background = `linear-gradient(to right, ${RAMP.map(rgb => `rgb(${rgb})`)})`;
  if (group > 1) byId("grouping").textContent = `Each stands for ${group} consecutive PEs.`;
  drawMatrix();
}

function drawSizes() {
  const classes = [...new Set(KINDS.flatMap(kind => data.sizes[kind].map(size => size.fromBytes)))].sort((a, b) => a - b);
  const operations = (kind, from) => data.sizes[kind].find(size => size.fromBytes === from)?.operations ?? 0;
  const total = from => sum(KINDS, kind => operations(kind, from)), most = max(classes, total);
  for (const kind of KINDS.filter(kind => data.sizes[kind].length > 0)) {
    const entry = add(byId("kinds"), "span");
    add(entry, "i", "", kind);
    entry.append(kind);
  }
  table("sizes", [["Size", "text"], ["Operations"], [""]], classes.map(from => [
    from < 2 ? bytes(from) : `${bytes(from)} to under ${bytes(2 * from)}`,
    count(total(from)),
    KINDS.map(kind => [kind, operations(kind, from) / most])]));
}

function drawProtocols() {
  const all = Object.values(data.protocols), total = sum(all, protocol => protocol.bytes);
  table("protocols", [["Protocol", "text"], ["Operations"], ["Bytes"], ["Share"], [""]],
      Object.entries(data.protocols).map(([name, protocol]) => [
        name, count(protocol.operations), bytes(protocol.bytes), percent(ratio(protocol.bytes, total)),
        [["share", ratio(protocol.bytes, total)]]]));
}

function drawWaits() {
  const total = sum(data.pes, pe => pe.waitNanos);
  const times = wait => [time(wait.nanos), wait.longestNanos > 0 ? time(wait.longestNanos) : "", percent(ratio(wait.nanos, total)),
    [["share", ratio(wait.nanos, total)]]];
  const headings = [["Time"], ["Longest"], ["Share"], [""]];
  table("waits", [["Operation", "text"], ["Calls"], ...headings],
      Object.entries(data.waits).map(([name, wait]) => [name, count(wait.calls), ...times(wait)]));
  table("sites", [["Call site", "name"], ["Operation", "text"], ["Samples"], ...headings],
      data.sites.map(site => [site.site, site.operation, count(site.samples), ...times(site)]));
  const share = (pes, of) => ratio(sum(pes, of), sum(pes, pe => pe.recordedNanos));
  columns("waiting",
      pes => [["barrier", share(pes, pe => pe.barrierNanos)], ["other", share(pes, pe => pe.waitNanos - pe.barrierNanos)]],
      pes => `waited ${time(sum(pes, pe => pe.waitNanos))}, ${percent(share(pes, pe => pe.waitNanos))} of the time.`);
}

/** A program that names no phase, or no array, gets no such section. */
function drawNames() {
  const recorded = sum(data.pes, pe => pe.recordedNanos);
  table("phases", [["Phase", "name"], ["Times"], ["Time"], ["Longest"], ["Waiting"], ["Share"], [""]],
      data.phases.map(phase => [
        phase.name, count(phase.calls), time(phase.nanos), time(phase.longestNanos), percent(ratio(phase.waitNanos, phase.nanos)),
        percent(ratio(phase.nanos, recorded)), [["share", Math.min(1, ratio(phase.nanos, recorded))]]]));
  table("arrays", [["Array", "name"], ["Waits"], ["Time"], ["Longest"]],
      data.arrays.map(array => [array.name, count(array.calls), time(array.nanos), time(array.longestNanos)]));
  for (const id of ["phases", "arrays"]) if (data[id].length === 0) byId(`${id}-section`).remove();
}

function drawImbalance() {
  const {compared, nanos, lateNanos} = data.imbalance;
  const share = pes => ratio(sum(pes, pe => pe.causedNanos), lateNanos);
  byId("imbalance").textContent = compared === 0 ? "No barrier was recorded by two or more PEs."
      : `In ${plural(compared, "barrier")} compared, ${percent(ratio(lateNanos, nanos))} of the time was spent waiting for the last PE.`;
  columns("late", pes => [["late", share(pes)]],
      pes => `came last ${plural(sum(pes, pe => pe.timesLast), "time")}, and caused ${percent(share(pes))} of that waiting.`);
}

function drawPes() {
  const traffic = ({operations, bytes: amount}) => operations === 0 ? "–" : `${count(operations)} · ${bytes(amount)}`;
  table("pes",
      [["PE"], ["Host", "name"], ["Recorded"], ["Waiting"], ["In barriers"], ["Came last"], ["Puts"], ["Gets"], ["Atomics"], ["Collectives"]],
      data.pes.map((pe, number) => [
        number, pe.host, time(pe.recordedNanos), time(pe.waitNanos), time(pe.barrierNanos), count(pe.timesLast),
        ...KINDS.map(kind => traffic(pe[kind]))]));
}

drawHeader();
setUpMatrix();
drawSizes();
drawProtocols();
drawWaits();
drawNames();
drawImbalance();
drawPes();
