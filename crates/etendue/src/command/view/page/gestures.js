// Dragging, the wheel and keys, which move either the picture or the camera.

import { moveCamera, movesCamera } from "./camera.js";
import { byId } from "./common.js";
import { pointAt } from "./probe.js";
import { fit, panBy, pointOf, scale, showActualSize, zoomBy } from "./zoom.js";

const DEGREES_A_PIXEL = 0.3;
const KEY_STEP = 20;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const stage = byId("stage");
// Where each pointer that is down was last.
const pointers = new Map();

function drag([x, y], pans) {
  if (!movesCamera()) panBy([x, y]);
  else if (pans) moveCamera({ right: x / scale(), down: y / scale() });
  else moveCamera({ turn: x * DEGREES_A_PIXEL, tilt: y * DEGREES_A_PIXEL });
}

// Each unit makes things twice as large.
function approach(units, point) {
  if (movesCamera()) moveCamera({ away: -units });
  else zoomBy(2 ** units, point);
}

stage.addEventListener("pointerdown", (event) => {
  stage.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
  stage.classList.add("dragged");
  pointAt(event);
});

stage.addEventListener("pointermove", (event) => {
  const last = pointers.get(event.pointerId);
  pointAt(last ? null : event);
  if (!last) return;
  pointers.set(event.pointerId, event);
  const shift = [event.clientX - last.clientX, event.clientY - last.clientY].map((length) => length / pointers.size);
  const other = [...pointers.values()].find((pointer) => pointer !== event);
  if (shift.some(Boolean)) drag(shift, event.shiftKey || event.buttons > 1 || other);
  const gap = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) + 1;
  if (other) approach(Math.log2(gap(event) / gap(last)), pointOf(other));
});

stage.addEventListener("lostpointercapture", (event) => {
  pointers.delete(event.pointerId);
  stage.classList.toggle("dragged", pointers.size > 0);
});

stage.addEventListener("pointerleave", (event) => event.pointerType === "touch" || pointAt(null));
stage.addEventListener("contextmenu", (event) => event.preventDefault());
stage.addEventListener("dblclick", fit);

stage.addEventListener("wheel", (event) => {
  event.preventDefault();
  const turns = (-event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33)) / 100;
  if (movesCamera() && !event.ctrlKey && !event.metaKey) moveCamera({ away: -turns / 6 });
  else zoomBy(2 ** (turns / 2), pointOf(event));
  pointAt(event);
}, { passive: false });

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (event.key in ARROWS) drag(ARROWS[event.key].map((step) => step * KEY_STEP), event.shiftKey);
  else if (["+", "=", "-"].includes(event.key)) approach(event.key === "-" ? -0.25 : 0.25);
  else if (event.key === "0") fit();
  else if (event.key === "1") showActualSize();
  else return;
  event.preventDefault();
});
