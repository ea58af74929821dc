// The picture: its layer, exposure and tone map, and saving it. The command makes each PNG, as it does for files.

import { byId, clamp, oneAtATime, setOptions, setText } from "./common.js";
import { get, layerNamed, post, server } from "./server.js";
import { setSize } from "./zoom.js";

const LEGENDS = {
  alpha: "White is opaque.",
  albedo: "The colour of surfaces, unlit.",
  normal: "x, y and z in red, green and blue.",
  depth: "Near is bright.",
  position: "x, y and z in red, green and blue.",
  id: "A colour for each object.",
  variance: "Its square root, exposed like the picture.",
  samples: "From black for none to yellow for the most.",
};
const [image, layer, toneMap, exposure, slider] = ["picture", "layer", "tone-map", "exposure", "exposure-slider"].map(byId);
// The files that outlast the command: a PNG by its layer's name, and "exr".
const kept = new Map();
let shown = { key: null, png: null, layer: null };
let sceneDisplay = null;

export const shownLayer = () => shown.layer;

const look = (name) => ({ layer: name, exposure: clamp(Number(exposure.value), -64, 64), tone_map: toneMap.value });
const fetchPng = async (name) => kept.get(name) ?? get("picture.png", look(name), "blob");
const fetchExr = async () => kept.get("exr") ?? get("picture.exr", {}, "blob");

function showSettings({ controls, picture, display, closing }) {
  const names = picture?.layers.map(({ name }) => name) ?? ["color"];
  setOptions(layer, controls?.layers ?? names);
  if (sceneDisplay !== JSON.stringify(display)) {
    sceneDisplay = JSON.stringify(display);
    [exposure.value, slider.value, toneMap.value] = [display.exposure, display.exposure, display.tone_map];
  }
  setText(byId("legend"), LEGENDS[layer.value] ?? "");
  byId("legend").hidden = !LEGENDS[layer.value];
  byId("display").disabled = closing || !server.connected || !["color", "variance"].includes(layer.value);
  layer.disabled = !server.connected && kept.size === 0;
  byId("save-png").disabled = !shown.png || picture.draft;
  byId("save-exr").disabled = !picture || picture.draft || !(server.connected || kept.has("exr"));
}

export const showPicture = oneAtATime(async () => {
  if (!server.status) return;
  showSettings(server.status);
  const { picture, closing } = server.status;
  const name = layer.value;
  const key = JSON.stringify([picture?.serial, look(name)]);
  if (key === shown.key || !layerNamed(name) || (document.hidden && !closing)) return;
  const png = await fetchPng(name);
  if (!png) return;
  shown = { key, png, layer: name };
  const old = image.src;
  await new Promise((resolve) => {
    image.onload = image.onerror = resolve;
    image.src = URL.createObjectURL(png);
  });
  URL.revokeObjectURL(old);
  image.hidden = false;
  setSize(picture.size, picture.draft);
  showSettings(server.status);
});

export async function keepPictures() {
  if (!server.status.picture) return;
  for (const { name } of server.status.picture.layers) {
    const isShown = shown.key === JSON.stringify([server.status.picture.serial, look(name)]);
    kept.set(name, isShown ? shown.png : await fetchPng(name));
  }
  const exr = await fetchExr();
  if (exr) kept.set("exr", exr);
}

function download(file, ending) {
  if (!file) return;
  const stem = server.status.scene.replace(/\.[^.]+(\.gz)?$/i, "");
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: stem + ending });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

layer.addEventListener("change", () => {
  if (server.status.controls) post("layer", { layer: layer.value });
  showPicture();
});
toneMap.addEventListener("change", showPicture);
exposure.addEventListener("input", () => ((slider.value = exposure.value), showPicture()));
slider.addEventListener("input", () => ((exposure.value = slider.value), showPicture()));
byId("save-png").addEventListener("click", async () => {
  await showPicture();
  download(shown.png, shown.layer === "color" ? ".png" : `-${shown.layer}.png`);
});
byId("save-exr").addEventListener("click", async () => download(await fetchExr(), ".exr"));
