// Where the picture lies in the window, and how large it is.

import { byId, clamp, setText } from "./common.js";

const [stage, image] = ["stage", "picture"].map(byId);
const MARGIN = 16;
const LARGEST = 128;
// The scale is in CSS pixels for each of the picture's, and the centre is the pixel in the middle of the stage.
const view = { size: [1, 1], draft: false, fits: true, scale: 1, centre: [0, 0] };

const room = () => [stage.clientWidth, stage.clientHeight];
const fitting = () => Math.min(...room().map((side, axis) => Math.max(side - 2 * MARGIN, 1) / view.size[axis]));
const corner = () => room().map((side, axis) => side / 2 - view.centre[axis] * view.scale);

export const scale = () => view.scale;

// Lays an element over a rectangle of the picture's pixels.
export function cover(element, [x, y], [width, height]) {
  const [left, top] = corner();
  const box = { left: left + x * view.scale, top: top + y * view.scale, width: width * view.scale, height: height * view.scale };
  for (const [side, length] of Object.entries(box)) element.style[side] = `${length}px`;
}

function place() {
  if (view.fits) Object.assign(view, { scale: fitting(), centre: view.size.map((side) => side / 2) });
  view.centre = view.centre.map((at, axis) => clamp(at, 0, view.size[axis]));
  cover(image, [0, 0], view.size);
  image.classList.toggle("coarse", view.scale * devicePixelRatio >= 2 && !view.draft);
  setText(byId("actual"), `${Math.round(100 * view.scale * devicePixelRatio)}%`);
}

export function setSize(size, draft) {
  Object.assign(view, { size, draft, fits: view.fits || size.join() !== view.size.join() });
  place();
}

// The point of the picture under a pointer, in its pixels.
export function pointOf({ clientX, clientY }) {
  const [box, [left, top]] = [stage.getBoundingClientRect(), corner()];
  return [(clientX - box.left - left) / view.scale, (clientY - box.top - top) / view.scale];
}

// The fixed point stays where it is.
export function zoomBy(factor, fixed = view.centre) {
  const scale = clamp(view.scale * factor, Math.min(fitting(), 1) / 4, Math.max(fitting(), LARGEST));
  const centre = view.centre.map((at, axis) => fixed[axis] + ((at - fixed[axis]) * view.scale) / scale);
  Object.assign(view, { scale, centre, fits: false });
  place();
}

export function panBy(shift) {
  Object.assign(view, { centre: view.centre.map((at, axis) => at - shift[axis] / view.scale), fits: false });
  place();
}

export function fit() {
  view.fits = true;
  place();
}

export const showActualSize = () => zoomBy(1 / (view.scale * devicePixelRatio));

new ResizeObserver(place).observe(stage);
byId("zoom-in").addEventListener("click", () => zoomBy(2));
byId("zoom-out").addEventListener("click", () => zoomBy(0.5));
byId("actual").addEventListener("click", showActualSize);
byId("fit").addEventListener("click", fit);
