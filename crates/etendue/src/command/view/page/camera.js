// The controls of `etendue view`: the camera and the integrator.

import { byId, oneAtATime, setOptions, setText } from "./common.js";
import { post, server } from "./server.js";

const HINTS = {
  camera: "Drag to orbit, Shift-drag or right-drag to pan, and scroll to dolly. Ctrl and the wheel zoom the picture.",
  picture: "Scroll to zoom, drag to pan, and double-click to fit. Point at a pixel for its linear values.",
};
let pending = {};
let integrator = null;

export const movesCamera = () => Boolean(server.connected && server.status?.controls && byId("tool").value === "camera");

const sendMoves = oneAtATime(() => {
  const move = pending;
  pending = {};
  return post("move", move);
});

// Moves add up while one is on its way.
export function moveCamera(move) {
  for (const [name, amount] of Object.entries(move)) pending[name] = (pending[name] ?? 0) + amount;
  return sendMoves();
}

export function showControls() {
  byId("stage").classList.toggle("orbits", movesCamera());
  setText(byId("hint"), HINTS[movesCamera() ? "camera" : "picture"]);
  const controls = server.status?.controls;
  byId("controls").hidden = !controls;
  if (!controls) return;
  setOptions(byId("integrator"), controls.integrators);
  // Only a change is shown, lest the menu jump back while the user's choice is on its way.
  if (integrator !== server.status.integrator) byId("integrator").value = integrator = server.status.integrator;
  setText(byId("camera"), controls.camera);
  byId("integrator").disabled = byId("tool").disabled = !server.connected;
  byId("reset").disabled = !controls.moved || !server.connected;
}

byId("tool").addEventListener("change", showControls);
byId("integrator").addEventListener("change", (event) => post("integrator", { integrator: event.target.value }));
byId("reset").addEventListener("click", () => post("reset"));
byId("copy").addEventListener("click", async () => {
  const copied = await navigator.clipboard.writeText(byId("camera").textContent).then(() => true, () => false);
  if (!copied) getSelection().selectAllChildren(byId("camera"));
  setText(byId("copy"), copied ? "Copied" : "Press Ctrl-C");
  setTimeout(() => setText(byId("copy"), "Copy camera"), 1500);
});
