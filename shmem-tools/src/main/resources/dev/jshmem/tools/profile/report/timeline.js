// Draws the rows of the timeline that are in view, and zooms.
const GUTTER = 64, AXIS = 24, VIEW_HEIGHT = 640, SHORTEST_VIEW_NANOS = 1000, LABEL_FONT = "12px system-ui, sans-serif";
const runNanos = Math.max(timeline.nanos, SHORTEST_VIEW_NANOS);
const view = {from: 0, to: runNanos, layout: null, width: 0, selection: null};

const xOf = nanos => (nanos - view.from) * view.width / (view.to - view.from);
const nanosAt = offsetX => view.from + Math.min(Math.max(offsetX - GUTTER, 0), view.width) * (view.to - view.from) / view.width;

/**
 * Draws a track at the pen's origin. Events that are merged, or narrower than a pixel, are added up for each pixel, so that
 * a million short waits look like the share of the time that they take.
 */
function drawTrack(pen, track, colours, height) {
  const covers = new Map();
  for (const [start, length, nanos, , name] of track.stretches) {
    if (start > view.to) break;
    if (start + length < view.from || length === 0) continue;
    const left = Math.max(xOf(start), 0), right = Math.min(xOf(start + length), view.width), colour = colours[name];
    if (nanos === length && right - left >= 2) {
      drawEvent(pen, track, timeline.texts[name], colour, left, right - left, height);
      continue;
    }
    if (!covers.has(colour)) covers.set(colour, new Float32Array(view.width + 1));
    const cover = covers.get(colour);
    for (let x = Math.floor(left); x < right; x++) cover[x] += (Math.min(right, x + 1) - Math.max(left, x)) * nanos / length;
  }
  const below = covers.size > 0 ? new Float32Array(view.width + 1) : null;
  for (const colour of [...covers.keys()].sort()) drawCover(pen, colour, covers.get(colour), below, height);
}

function drawEvent(pen, track, name, colour, left, width, height) {
  pen.fillStyle = colour;
  pen.fillRect(left, 0, width > 8 ? width - 0.5 : width, height);
  const label = track.content === "phases" ? name.split(" > ").at(-1) : name;
  if (height >= 14 && width > 24 && pen.measureText(label).width < width - 8) {
    pen.fillStyle = track.content === "phases" ? "#1b2330" : "#fff";
    pen.fillText(label, left + 4, height / 2 + 1);
  }
}

/** Stacks one colour's shares on those below. In a low lane, a share is the colour's strength instead. */
function drawCover(pen, colour, cover, below, height) {
  const level = share => Math.min(Math.round(share * 32), 32) / 32;
  pen.fillStyle = colour;
  for (let x = 0, end; x < view.width; x = end) {
    const share = level(cover[x]), base = level(below[x]);
    for (end = x + 1; end < view.width && level(cover[end]) === share && level(below[end]) === base; end++);
    if (share > 0 && height < 6) {
      pen.globalAlpha = Math.min(1, share / (base + share >= 0.9 ? base + share : 1));
      pen.fillRect(x, 0, end - x, height);
    } else if (share > 0) {
      const top = Math.min(1, base + share);
      pen.fillRect(x, height * (1 - top), end - x, height * (top - base));
    }
  }
  pen.globalAlpha = 1;
  cover.forEach((share, x) => below[x] += share);
}

function drawAxis(pen, height) {
  const wanted = (view.to - view.from) * 110 / view.width, power = 10 ** Math.floor(Math.log10(wanted));
  const step = [1, 2, 5, 10].map(factor => factor * power).find(each => each >= wanted);
  const [unit, name] = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"]].find(([nanos]) => view.to >= nanos);
  const decimals = Math.max(0, Math.ceil(Math.log10(unit / step) - 1e-9));
  pen.clearRect(0, 0, GUTTER + view.width, AXIS);
  for (let nanos = Math.ceil(view.from / step) * step; nanos < view.to; nanos += step) {
    const x = GUTTER + Math.round(xOf(nanos)), label = `${(nanos / unit).toFixed(decimals)} ${name}`;
    pen.fillStyle = themeColour("faint");
    if (x + pen.measureText(label).width + 4 < GUTTER + view.width) pen.fillText(label, x + 4, AXIS / 2);
    pen.fillRect(x, 4, 1, AXIS - 4);
    pen.globalAlpha = 0.15;
    pen.fillRect(x, AXIS, 1, height);
    pen.globalAlpha = 1;
  }
}

function drawTimeline() {
  const canvas = byId("timeline"), pen = canvas.getContext("2d"), scrolled = byId("timeline-scroll").scrollTop;
  const {lanes, height: rowHeight, gap} = view.layout, fullHeight = AXIS + rowHeight * timelineRows.length;
  byId("timeline-height").style.height = `${fullHeight}px`;
  const height = Math.min(fullHeight, VIEW_HEIGHT), colours = trackColours(), [empty, faint] = ["empty", "faint"].map(themeColour);
  canvas.style.height = `${height}px`;
  view.width = Math.max(1, canvas.clientWidth - GUTTER);
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = LABEL_FONT;
  pen.textBaseline = "middle";
  const labelEvery = 2 ** Math.ceil(Math.log2(Math.max(1, (rowHeight < 14 ? 28 : 14) / rowHeight)));
  timelineRows.forEach((row, i) => {
    const top = AXIS + i * rowHeight - scrolled;
    if (top + rowHeight < AXIS || top > height) return;
    pen.fillStyle = faint;
    if (i % labelEvery === 0) pen.fillText(`PE ${row.pe}`, 0, top + Math.max(7, (rowHeight - gap) / 2));
    const left = Math.max(0, xOf(row.startNanos)), right = Math.min(view.width, Math.max(0, xOf(row.endNanos)));
    if (rowHeight >= 14 && (missing.has(row.pe) || stale.has(row.pe))) pen.fillText("no record", GUTTER + right + 8, top + (rowHeight - gap) / 2);
    pen.fillStyle = empty;
    pen.fillRect(GUTTER + left, top, Math.max(0, right - left), rowHeight - gap);
    for (const track of row.tracks.filter(each => lanes.has(laneOf(each)))) {
      const lane = lanes.get(laneOf(track));
      pen.save();
      pen.translate(GUTTER, top + lane.top);
      drawTrack(pen, track, colours[track.content], lane.height);
      pen.restore();
    }
  });
  drawAxis(pen, height);
  if (view.selection) {
    pen.fillStyle = "#2f74d040";
    pen.fillRect(GUTTER + xOf(view.selection[0]), 0, xOf(view.selection[1]) - xOf(view.selection[0]), height);
  }
  byId("range").textContent = view.to - view.from < runNanos
      ? `${time(view.to - view.from)} from ${time(view.from)} on, of ${time(runNanos)}` : `The whole run, ${time(runNanos)}`;
}

function showRange(from, nanos) {
  const length = Math.min(Math.max(nanos, SHORTEST_VIEW_NANOS), runNanos);
  view.from = Math.min(Math.max(from, 0), runNanos - length);
  view.to = view.from + length;
  drawTimeline();
}

function zoom(factor, about = (view.from + view.to) / 2) {
  const length = view.to - view.from, next = Math.max(length / factor, SHORTEST_VIEW_NANOS);
  showRange(about - (about - view.from) * next / length, next);
}

const pan = share => showRange(view.from + share * (view.to - view.from), view.to - view.from);
const rowIndexAt = offsetY => Math.floor((offsetY - AXIS + byId("timeline-scroll").scrollTop) / view.layout.height);

function describeAt({offsetX, offsetY}) {
  const row = offsetY >= AXIS && timelineRows[rowIndexAt(offsetY)];
  if (!row) return;
  const at = nanosAt(offsetX), near = (view.to - view.from) / view.width;
  const found = row.tracks.flatMap(track => {
    const within = slack => track.stretches.filter(([start, length]) => start - slack <= at && at <= start + length + slack);
    const exactly = within(0);
    return (exactly.length > 0 ? exactly : within(near)).sort((a, b) => b[2] - a[2]).slice(0, 2)
        .map(stretch => describeStretch(track, stretch, row.pe));
  });
  const otherwise = at < row.startNanos || at > row.endNanos || missing.has(row.pe) ? "no record" : "not waiting";
  byId("timeline-readout").textContent = `PE ${row.pe} at ${time(at)}: ${found.join(" · ") || otherwise}`;
}

function chooseRows(kind, firstRow = 0) {
  byId("rows").value = kind;
  view.layout = rowLayout(kind === "compact", VIEW_HEIGHT - AXIS);
  drawTimeline();
  byId("timeline-scroll").scrollTop = firstRow * view.layout.height;
  drawTimeline();
}

function setUpTimeline() {
  const canvas = byId("timeline");
  const actions = [
    ["zoom-in", ["+", "="], () => zoom(2)], ["zoom-out", ["-"], () => zoom(0.5)], ["earlier", ["ArrowLeft"], () => pan(-0.25)],
    ["later", ["ArrowRight"], () => pan(0.25)], ["whole", ["0"], () => showRange(0, runNanos)]];
  for (const [id, , action] of actions) byId(id).onclick = action;
  canvas.onkeydown = event => {
    const action = !event.ctrlKey && !event.metaKey && actions.find(([, keys]) => keys.includes(event.key));
    if (!action) return;
    event.preventDefault();
    action[2]();
  };
  canvas.onpointerdown = event => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    view.selection = [nanosAt(event.offsetX), nanosAt(event.offsetX)];
  };
  canvas.onpointermove = event => {
    if (!view.selection) return describeAt(event);
    view.selection[1] = nanosAt(event.offsetX);
    drawTimeline();
  };
  canvas.onpointerup = event => {
    if (!view.selection) return;
    const [from, to] = view.selection.sort((a, b) => a - b);
    view.selection = null;
    if (xOf(to) - xOf(from) > 4) showRange(from, to - from);
    else if (byId("rows").value === "compact") chooseRows("detailed", rowIndexAt(event.offsetY) - 4);
    else drawTimeline();
  };
  canvas.onpointercancel = () => view.selection = null;
  canvas.onwheel = event => {
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!event.ctrlKey && !sideways) return;
    event.preventDefault();
    if (sideways) pan(event.deltaX / view.width);
    else zoom(2 ** (-event.deltaY / 200), nanosAt(event.offsetX));
  };
  byId("rows").onchange = () => chooseRows(byId("rows").value);
  byId("timeline-scroll").onscroll = drawTimeline;
  addEventListener("resize", drawTimeline);
  darkMode.addEventListener("change", drawTimeline);
  byId("timeline-readout").textContent = "Point at a row to see what its PE was doing, and for whom it waited.";
  chooseRows(timelineRows.length > 16 ? "compact" : "detailed");
}

setUpTimeline();
