// The traffic: between PEs, by size and by protocol.
const RAMP = [[222, 235, 190], [127, 205, 187], [44, 160, 196], [34, 94, 168], [20, 40, 110]];
const MARGIN = 84;
let chosen = null;

function colour(level) {
  const at = level * (RAMP.length - 1), i = Math.min(Math.floor(at), RAMP.length - 2);
  return `rgb(${RAMP[i].map((low, c) => Math.round(low + (RAMP[i + 1][c] - low) * (at - i)))})`;
}

function drawMatrix() {
  const canvas = byId("matrix"), pen = canvas.getContext("2d"), empty = themeColour("empty");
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
    pen.fillStyle = value > 0 ? colour(level) : empty;
    pen.fillRect(x, y, edge(column + 1) - x - gap, edge(row + 1) - y - gap);
    if (side <= 8 && value > 0) {
      pen.fillStyle = level > 0.5 ? "#fff" : "#1b2330";
      pen.fillText(format(value), edge(column + 0.5), edge(row + 0.5));
    }
  });
  pen.fillStyle = pen.strokeStyle = themeColour("faint");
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
  darkMode.addEventListener("change", drawMatrix);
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

setUpMatrix();
drawSizes();
drawProtocols();
