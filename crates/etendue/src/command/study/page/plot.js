// Error against time, on logarithmic axes.

const AREA = { left: 80, right: 780, top: 15, bottom: 385 };

function shape(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Ticks stand at 1, 2 and 5 times the powers of ten, or more sparsely on a long axis.
function logAxis(values, from, to) {
  const [low, high] = [Math.log10(Math.min(...values)) - 0.2, Math.log10(Math.max(...values)) + 0.2];
  const ticks = [];
  for (let power = Math.floor(low); power <= high; power += Math.ceil((high - low) / 10)) {
    ticks.push(...(high - low > 3.5 ? [1] : [1, 2, 5]).map((digit) => Number(`${digit}e${power}`)));
  }
  return {
    ticks: ticks.filter((tick) => Math.log10(tick) >= low && Math.log10(tick) <= high),
    at: (value) => from + ((to - from) * (Math.log10(value) - low)) / (high - low),
  };
}

function showPlot() {
  const { left, right, top, bottom } = AREA;
  const [metric, metricName] = [byId("metric").value, byId("metric").selectedOptions[0].text];
  const text = (x, y, anchor, words, more) => shape("text", { x, y, "text-anchor": anchor, ...more }, words);
  const tickText = (tick) => (tick < 0.001 || tick > 5000 ? tick.toExponential(0) : String(tick));
  const curves = study.variants.map((variant) => variant.measurements.filter((point) => point[metric] > 0));
  const points = curves.flat();
  if (!points.length) return byId("plot").replaceChildren(text(left, 60, "start", "Every picture equals the reference."));

  const x = logAxis(points.map((point) => point.seconds), left, right);
  const y = logAxis(points.map((point) => point[metric]), bottom, top);
  const drawCurve = (curve, index) => {
    const places = curve.map((point) => [x.at(point.seconds), y.at(point[metric])]);
    const dots = curve.map((point, at) => {
      const tip = `${study.variants[index].label}: ${scientific(point[metric])} after ${brief(point.seconds)} s`;
      return shape("circle", { cx: places[at][0], cy: places[at][1], r: 4, fill: colorOf(index) }, shape("title", {}, tip));
    });
    const dashes = index < PALETTE.length ? "none" : "6 4";
    return shape("g", {}, shape("polyline", { points: places.join(" "), stroke: colorOf(index), "stroke-dasharray": dashes }), ...dots);
  };
  byId("plot").replaceChildren(
    ...x.ticks.map((tick) => shape("line", { x1: x.at(tick), x2: x.at(tick), y1: top, y2: bottom })),
    ...y.ticks.map((tick) => shape("line", { x1: left, x2: right, y1: y.at(tick), y2: y.at(tick) })),
    ...x.ticks.map((tick) => text(x.at(tick), bottom + 20, "middle", tickText(tick))),
    ...y.ticks.map((tick) => text(left - 8, y.at(tick) + 4, "end", tickText(tick))),
    text((left + right) / 2, bottom + 46, "middle", "Seconds"),
    text(-(top + bottom) / 2, 16, "middle", metricName, { transform: "rotate(-90)" }),
    ...curves.map(drawCurve),
  );
}

byId("legend").append(...study.variants.map(swatchedLabel));
byId("metric").addEventListener("change", showPlot);
showPlot();
