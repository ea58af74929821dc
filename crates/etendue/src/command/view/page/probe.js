// The linear values of the pixel under the pointer.

import { byId, oneAtATime, setText } from "./common.js";
import { shownLayer } from "./picture.js";
import { get, layerNamed, server } from "./server.js";
import { cover, pointOf, scale } from "./zoom.js";

// The most numbers that outlast the command: enough for a 4K picture and one more layer.
const MOST_KEPT = 2 ** 26;
const kept = new Map();
let cached = { key: null, values: null };
let pointer = null;

const floats = (bytes) => bytes && new Float32Array(bytes);
const brief = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));

async function rowOf(layer, row, length) {
  if (kept.get(layer)) return kept.get(layer).subarray(row * length, (row + 1) * length);
  const key = [server.status.picture.serial, layer, row].join();
  if (key !== cached.key) cached = { key, values: floats(await get("values", { layer, row }, "arrayBuffer")) };
  return cached.values?.length === length ? cached.values : null;
}

async function read(pixel) {
  const [picture, layer] = [server.status?.picture, layerNamed(shownLayer())];
  if (!layer || picture.draft || pixel.some((at, axis) => at < 0 || at >= picture.size[axis])) return null;
  const count = layer.channels.length;
  const row = await rowOf(layer.name, pixel[1], picture.size[0] * count);
  return row && layer.channels.map((name, at) => `${name.split(".").at(-1)}\u00a0${brief(row[pixel[0] * count + at])}`);
}

export const showValues = oneAtATime(async () => {
  const pixel = pointer && !document.hidden && pointOf(pointer).map(Math.floor);
  const values = pixel && (await read(pixel));
  setText(byId("probe"), values ? [pixel.join(",\u00a0"), ...values].join("   ") : "");
  byId("marker").hidden = !values || scale() < 8;
  if (values) cover(byId("marker"), pixel, [1, 1]);
});

export function pointAt(event) {
  pointer = event;
  showValues();
}

export async function keepValues() {
  const { layers = [], size } = server.status.picture ?? {};
  let room = MOST_KEPT;
  for (const { name, channels } of layers) {
    room -= size[0] * size[1] * channels.length;
    if (room >= 0) kept.set(name, floats(await get("values", { layer: name }, "arrayBuffer")));
  }
}
