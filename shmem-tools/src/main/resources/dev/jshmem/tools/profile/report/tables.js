// The tables and charts of phases, arrays, waits and PEs.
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

function drawWaits() {
  const total = sum(data.pes, pe => pe.waitNanos);
  const times = wait => [time(wait.nanos), wait.longestNanos > 0 ? time(wait.longestNanos) : "", percent(ratio(wait.nanos, total)),
    [["share", ratio(wait.nanos, total)]]];
  const last = seen => seen ? `PE ${seen.pe}, last at ${count(seen.times)} of ${count(seen.compared)}` : "";
  const headings = [["Time"], ["Longest"], ["Share"], [""]];
  table("waits", [["Operation", "text"], ["Calls"], ...headings],
      Object.entries(data.waits).map(([name, wait]) => [name, count(wait.calls), ...times(wait)]));
  table("sites", [["Call site", "name"], ["Operation", "text"], ["Most waited for", "text"], ["Samples"], ...headings],
      data.sites.map(site => [site.site, site.operation, last(site.last), count(site.samples), ...times(site)]));
  const share = (pes, of) => ratio(sum(pes, of), sum(pes, pe => pe.recordedNanos));
  const inBarriers = pe => Math.min(pe.barrierNanos, mainWaitNanos(pe));
  columns("waiting",
      pes => [["barrier", share(pes, inBarriers)], ["other", share(pes, pe => mainWaitNanos(pe) - inBarriers(pe))]],
      pes => `waited ${time(sum(pes, mainWaitNanos))}, ${percent(share(pes, mainWaitNanos))} of the time.`);
}

const traffic = ({operations, bytes: amount}) => operations === 0 ? "–" : `${brief(operations)} · ${bytes(amount)}`;

/** The columns of those kinds of traffic that any of the items has. */
function trafficColumns(items) {
  const kinds = ALL_KINDS.filter(kind => items.some(item => item[kind].operations > 0));
  return {
    headings: kinds.map(kind => [`${kind[0].toUpperCase()}${kind.slice(1)}s`]),
    cells: item => kinds.map(kind => traffic(item[kind])),
  };
}

/** A column for each group of PEs, with its work below its waiting. */
function phaseByPe(phase) {
  const canvas = Object.assign(document.createElement("canvas"), {width: 256, height: 44, className: "spark"});
  const pen = canvas.getContext("2d"), width = canvas.width / side, gap = side > 32 ? 0 : 2;
  const mean = (nanos, i) => nanos[i] / Math.min(group, data.pes.length - i * group);
  const parts = phase.workNanosByGroup.map((_, i) => [mean(phase.workNanosByGroup, i), mean(phase.waitNanosByGroup, i)]);
  const highest = max(parts, part => sum(part));
  parts.forEach((part, i) => {
    const [work, wait] = part.map(nanos => canvas.height * ratio(nanos, highest));
    pen.fillStyle = themeColour("work");
    pen.fillRect(i * width, canvas.height - work, width - gap, work);
    pen.fillStyle = themeColour("wait");
    pen.fillRect(i * width, canvas.height - work - wait, width - gap, wait);
  });
  return canvas;
}

function drawPhases() {
  const moved = trafficColumns(data.phases);
  const share = phase => 2 * phase.otherThreadNanos > phase.nanos
      ? `${percent(ratio(phase.otherThreadNanos, otherNanos))} of other threads`
      : percent(ratio(phase.nanos - phase.otherThreadNanos, mainNanos));
  const busiest = phase => {
    const mean = (phase.nanos - phase.waitNanos) / (data.pes.length - missing.size);
    return mean > 0 ? `PE ${phase.busiestPe}, ${(phase.busiestNanos / mean).toFixed(1)}× the mean` : "";
  };
  table("phases",
      [["Phase", "name"], ["Times"], ["Time"], ["Longest"], ["Share"], ["Waiting"], ["By PE", "text"], ["Most work", "text"], ...moved.headings],
      data.phases.map(phase => [
        phase.name, count(phase.calls), time(phase.nanos), time(phase.longestNanos), share(phase),
        percent(ratio(phase.waitNanos, phase.nanos)), phaseByPe(phase), busiest(phase), ...moved.cells(phase)]));
}

function drawArrays() {
  const moved = trafficColumns(data.arrays), spent = (calls, nanos) => calls === 0 ? "–" : `${brief(calls)} · ${time(nanos)}`;
  table("arrays", [["Array", "name"], ["Waits"], ["Longest"], ["In collectives"], ...moved.headings],
      data.arrays.map(array => [
        array.name, spent(array.calls, array.nanos), array.calls === 0 ? "–" : time(array.longestNanos),
        spent(array.collectiveCalls, array.collectiveNanos), ...moved.cells(array)]));
}

function drawSmallTransfers() {
  const sites = data.smallTransfers.toSorted((a, b) => b.operations - a.operations);
  table("smallTransfers", [["Call site", "name"], ["Operation", "text"], ["About"], ["Largest"], [""]],
      sites.map(site => [
        site.site, site.operation, brief(site.operations), bytes(site.largestBytes),
        [[site.kind, ratio(site.operations, sites[0].operations)]]]));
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
  const moved = trafficColumns(data.pes), ownJvms = data.timeline.jvms === data.pes.length;
  const threads = ({count: number, nanos, waitNanos}) => number === 0 ? "–" : `${count(number)} · ${percent(ratio(waitNanos, nanos))} waiting`;
  const state = number => missing.has(number) ? " (missing)" : stale.has(number) ? " (stale)" : "";
  table("pes",
      [["PE"], ["Host", "name"], ["Recorded"], ["Waiting"], ["In barriers"], ["Came last"], ...othersWait ? [["Other threads"]] : [],
        ...ownJvms ? [["Collecting"], ["Compiling"]] : [], ...moved.headings],
      data.pes.map((pe, number) => [
        number + state(number), pe.host, time(pe.recordedNanos), time(mainWaitNanos(pe)), time(pe.barrierNanos), count(pe.timesLast),
        ...othersWait ? [threads(pe.otherThreads)] : [], ...ownJvms ? [time(pe.collectionNanos), time(pe.compilationNanos)] : [],
        ...moved.cells(pe)]));
}

drawPhases();
drawArrays();
drawSmallTransfers();
drawWaits();
drawImbalance();
drawPes();
for (const id of ["phases", "arrays", "smallTransfers"]) if (data[id].length === 0) byId(`${id}-section`).remove();
