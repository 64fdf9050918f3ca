// The timeline's rows, lanes and colours. A lane is the place of one track in a row.
const timeline = data.timeline;

/** Cool and pale, so that the waits stand out against them. */
const PHASE_COLOURS = ["#c6bdf0", "#8fbcee", "#93d3b8", "#d5de8e", "#6fcfdf", "#9c8fdc", "#5f96d6", "#58b08c", "#a6c46a"];
const UNKNOWN_PHASE_COLOUR = "#b9c2d0";

/** Each is [the legend's text, its colour, the operations that it covers]. The first that matches counts. */
const WAIT_CLASSES = [
  ["lock", "#c2263f", /^lock$/],
  ["waitUntil", "#a03fb0", /aitUntil/],
  ["transfer or quiet", "#e6a117", /^(put|get|atomic|quiet)/],
  ["barrier or other collective", "#d9692a", /./],
];
const COMPILATION_COLOUR = "#8a8f3c";

const longestPhases = data.phases.toSorted((a, b) => b.nanos - a.nanos);
const phaseColours = new Map(longestPhases.map((phase, i) => [phase.name, PHASE_COLOURS[i % PHASE_COLOURS.length]]));
const waitClass = operation => WAIT_CLASSES.find(([, , pattern]) => pattern.test(operation));
const isOfJvm = ({content}) => content === "collections" || content === "compilation";

/** For each content, the colour of each of the timeline's texts. */
function trackColours() {
  const pause = themeColour("pause");
  return {
    phases: timeline.texts.map(name => phaseColours.get(name) ?? UNKNOWN_PHASE_COLOUR),
    waits: timeline.texts.map(name => waitClass(name)?.[1]),
    collections: timeline.texts.map(() => pause),
    compilation: timeline.texts.map(() => COMPILATION_COLOUR),
  };
}

/** The tracks' order in a row: by thread, its phases from the outermost and then its waits; and then the JVM's. */
const laneOf = track => track.content === "compilation" ? 99 : track.content === "collections" ? 98
    : 10 * track.thread + (track.content === "waits" ? 9 : track.depth);

/** A missing PE gets an empty row. The PEs of an embedded job share PE 0's JVM, whose pauses stop them all. */
const timelineRows = (() => {
  const shared = timeline.jvms === 1 ? timeline.rows[0].tracks.filter(isOfJvm) : [];
  const empty = [...missing].filter(pe => pe % timeline.step === 0).map(pe => ({pe, startNanos: 0, endNanos: 0, tracks: []}));
  return [...timeline.rows, ...empty]
      .map(row => ({...row, tracks: [...new Set([...row.tracks, ...shared])].sort((a, b) => laneOf(a) - laneOf(b))}))
      .sort((a, b) => a.pe - b.pe);
})();

/** Where each lane lies in a row, and how high the row is. In a compact row they lie on top of each other. */
function rowLayout(compact, room) {
  const tracks = new Map(timelineRows.flatMap(row => row.tracks.map(track => [laneOf(track), track])));
  const lanes = new Map();
  if (compact) {
    const height = Math.min(Math.max(Math.floor(room / timelineRows.length), 1), 16), gap = height > 4 ? 1 : 0;
    for (const [lane, track] of tracks) {
      if (track.thread === 0 && track.content !== "compilation") lanes.set(lane, {top: 0, height: height - gap});
    }
    return {lanes, height, gap};
  }
  const full = timelineRows.length <= 6 ? 18 : 9, gap = timelineRows.length <= 6 ? 10 : 4;
  let top = 0;
  for (const lane of [...tracks.keys()].sort((a, b) => a - b)) {
    const height = isOfJvm(tracks.get(lane)) ? Math.floor(full / 3) : full;
    lanes.set(lane, {top, height: height - (full > 9 ? 1 : 0)});
    top += height;
  }
  return {lanes, height: Math.max(top, 14) + gap, gap};
}

/** What a stretch is, in words. */
function describeStretch(track, [, length, nanos, number, name, site, awaited], pe) {
  const texts = timeline.texts, thread = track.thread > 0 ? `other thread ${track.thread}: ` : "";
  const what = {phases: "phase ", waits: "waiting in ", collections: "collection, ", compilation: ""}[track.content] + texts[name];
  const amount = number > 1 ? `${count(number)} times, ${time(nanos)} within ${time(length)}` : time(nanos);
  const whom = awaited < 0 ? "" : awaited === pe ? ", came last" : `, for PE ${awaited}`;
  return `${thread}${what}${site > 0 ? ` at ${texts[site]}` : ""} (${amount}${whom})`;
}

function drawTimelineLegend() {
  const entry = (id, colour, text) => {
    const item = add(byId(id), "span");
    add(item, "i").style.background = colour;
    item.append(text);
  };
  const tracks = timelineRows.flatMap(row => row.tracks);
  const namesOf = content => new Set(tracks.filter(track => track.content === content)
      .flatMap(track => track.stretches.map(stretch => timeline.texts[stretch[4]])));
  const drawn = namesOf("phases"), longest = longestPhases.filter(phase => drawn.has(phase.name));
  for (const phase of longest.slice(0, PHASE_COLOURS.length)) entry("phase-colours", phaseColours.get(phase.name), phase.name);
  const classes = new Set([...namesOf("waits")].map(waitClass));
  for (const [text, colour] of WAIT_CLASSES.filter(each => classes.has(each))) entry("wait-colours", colour, `waiting: ${text}`);
  if (tracks.some(track => track.content === "collections")) entry("wait-colours", "var(--pause)", "garbage collection");
  if (tracks.some(track => track.content === "compilation")) entry("wait-colours", COMPILATION_COLOUR, "JIT compilation, in detailed rows");
  const error = max(timeline.rows, row => row.clockErrorNanos);
  byId("timeline-notes").textContent = (error > 0 ? `The hosts' clocks are aligned to within ${time(error)}. ` : "")
      + (timelineRows.length < data.pes.length ? `${count(timelineRows.length)} of the PEs have a row. ` : "")
      + (data.phases.length === 0 ? "Mark the program's parts with shmem.phase to see them here." : "");
}

drawTimelineLegend();
