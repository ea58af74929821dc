// The pictures side by side and in the wipe. All of them share one zoom and position.

const MAX_ZOOM = 2 ** byId("zoom").max;
const subjects = [...study.variants, { label: "Reference", layers: { picture: study.reference } }];
// The corner of the part that is shown, in fractions of a picture.
const view = { zoom: 1, left: 0, top: 0 };
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function moveView(zoom, left, top) {
  Object.assign(view, { zoom, left: clamp(left, 0, 1 - 1 / zoom), top: clamp(top, 0, 1 - 1 / zoom) });
  document.body.style.setProperty("--transform", `scale(${zoom}) translate(${-100 * view.left}%, ${-100 * view.top}%)`);
  document.body.classList.toggle("zoomed", zoom > 1);
  byId("zoom").value = Math.log2(zoom);
  byId("factor").value = `${brief(zoom)}×`;
}

// The point at (x, y) of a frame stays where it is.
function zoomAround(wanted, [x, y]) {
  const zoom = clamp(wanted, 1, MAX_ZOOM);
  const shrinkage = 1 / view.zoom - 1 / zoom;
  moveView(zoom, view.left + x * shrinkage, view.top + y * shrinkage);
}

function pointIn(frame, event) {
  const box = frame.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

function onDrag(handle, frame, moved) {
  let last;
  handle.addEventListener("pointerdown", (event) => {
    event.stopPropagation();
    handle.setPointerCapture(event.pointerId);
    last = pointIn(frame, event);
  });
  handle.addEventListener("pointermove", (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const point = pointIn(frame, event);
    moved(point, last);
    last = point;
  });
}

function makeZoomable(frame) {
  onDrag(frame, frame, ([x, y], [lastX, lastY]) => {
    moveView(view.zoom, view.left - (x - lastX) / view.zoom, view.top - (y - lastY) / view.zoom);
  });
  frame.addEventListener("dblclick", (event) => zoomAround(view.zoom < MAX_ZOOM ? 4 * view.zoom : 1, pointIn(frame, event)));
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomAround(view.zoom * 2 ** (-event.deltaY / 200), pointIn(frame, event));
  });
}

function moveWipe(percent) {
  byId("divider").ariaValueNow = clamp(percent, 0, 100);
  byId("wipe").style.setProperty("--wipe", `${byId("divider").ariaValueNow}%`);
}

function showLayer() {
  const layer = byId("layer").value;
  const source = (subject) => subject.layers[layer] ?? subject.layers.picture;
  document.querySelectorAll("#gallery img").forEach((image, index) => (image.src = source(subjects[index])));
  for (const side of ["left", "right"]) byId(`${side}-image`).src = source(subjects[byId(side).value]);
  byId("scale").hidden = layer === "picture";
  byId("scale-low").textContent = layer === "flip" ? "0" : "logarithmic, 0.0001";
}

subjects.forEach((subject, index) => {
  const result = subject.measurements && resultOf(subject);
  const errors = result ? `relative MSE ${scientific(result.relative_mse)}, FLIP ${result.flip.toFixed(4)}` : "";
  const caption = element("figcaption", {}, result ? swatchedLabel(subject, index) : subject.label, element("small", {}, errors));
  const frame = element("div", { class: "view" }, element("img", { alt: subject.label, draggable: false }));
  byId("gallery").append(element("figure", {}, frame, caption));
  for (const side of ["left", "right"]) byId(side).append(element("option", { value: index }, subject.label));
});
byId("right").value = 1;
document.body.style.setProperty("--aspect", study.width / study.height);
document.querySelectorAll(".view").forEach(makeZoomable);
for (const id of ["layer", "left", "right"]) byId(id).addEventListener("change", showLayer);
byId("zoom").addEventListener("input", (event) => zoomAround(2 ** event.target.value, [0.5, 0.5]));
onDrag(byId("divider"), byId("wipe"), ([x]) => moveWipe(100 * x));
byId("divider").addEventListener("keydown", (event) => {
  moveWipe(Number(event.target.ariaValueNow) + ({ ArrowLeft: -2, ArrowRight: 2 }[event.key] ?? 0));
});
moveView(1, 0, 0);
moveWipe(50);
showLayer();
