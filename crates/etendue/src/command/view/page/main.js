// Follows the render until the command exits.

import { showControls } from "./camera.js";
import "./gestures.js";
import { keepPictures, showPicture } from "./picture.js";
import { keepValues, showValues } from "./probe.js";
import { get, page, post, server } from "./server.js";
import { showStatus } from "./status.js";

const TRIES = 3;
let poll = new AbortController();

async function show() {
  showStatus();
  showControls();
  await showPicture();
  showValues();
}

// The command holds each request until it has news. For a hidden page that is only the end, and it makes no pictures.
async function follow() {
  for (let failures = 0; failures < TRIES && !server.status?.closing; ) {
    poll = new AbortController();
    const after = server.status ? { after: server.status.version } : {};
    const status = await get("status", { page, visible: !document.hidden, ...after }, "json", poll.signal);
    if (status) {
      [server.status, failures] = [status, 0];
      await show();
    } else if (!poll.signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, 300 * failures++));
    }
  }
  if (server.status?.closing) {
    await keepPictures();
    await keepValues();
    await post("leave", { page });
  }
  server.connected = false;
  await show();
}

document.addEventListener("visibilitychange", () => poll.abort());
addEventListener("pagehide", () => post("leave", { page }));
// A browser does not put a tab to sleep while it holds a lock.
navigator.locks.request(`etendue ${page}`, follow);
