// The top of the page: what ran, what is missing, the findings and the main figures.
function drawHeader() {
  const hosts = [...new Set(data.pes.filter((_, pe) => !missing.has(pe)).map(pe => pe.host))];
  document.title = `${data.program} – JShmem profile`;
  byId("program").textContent = data.program;
  byId("job").textContent = `${plural(data.pes.length, "PE")} on ${hosts.length > 4 ? plural(hosts.length, "host") : hosts.join(", ")}`
      + ` · ended ${new Date(data.endedAtMillis).toLocaleString()}`;
  if (!data.partial) return byId("partial").remove();
  for (const line of [data.partial.reason, ...data.partial.notes]) add(byId("partial"), "p", line);
}

function drawFindings() {
  for (const finding of data.findings) {
    const item = add(byId("findings"), "li");
    add(item, "b", finding.text);
    add(item, "span", finding.advice);
  }
  if (data.findings.length === 0) {
    add(byId("findings-section"), "span", "None: no one line's waits or small transfers take much of the time, nor does garbage collection.", "note");
  }
}

function drawFigures() {
  const total = measure => sum(data.pes, pe => sum(ALL_KINDS, kind => pe[kind][measure]));
  const ofOthers = percent(ratio(sum(data.pes, pe => pe.otherThreads.waitNanos), otherNanos));
  for (const [name, value] of [
    ["Time recorded", time(max(data.pes, pe => pe.recordedNanos))],
    ["Data moved", bytes(total("bytes"))],
    ["Operations", brief(total("operations"))],
    [othersWait ? "Main threads' time waiting" : "Time spent waiting", percent(ratio(sum(data.pes, mainWaitNanos), mainNanos))],
    ...othersWait ? [["Other threads' time waiting", ofOthers]] : [],
    ["Barrier time due to imbalance", percent(ratio(data.imbalance.lateNanos, data.imbalance.nanos))],
  ]) {
    const figure = add(byId("figures"), "div");
    add(figure, "dt", name);
    add(figure, "dd", value);
  }
}

drawHeader();
drawFindings();
drawFigures();
