// The header's figures, the messages, and the button that stops.

import { byId, setText } from "./common.js";
import { post, server } from "./server.js";

const PHASES = { loading: "Loading", rendering: "Rendering", finished: "Finished", stopped: "Stopped", failed: "Failed" };
let stopping = false;

function clock(time) {
  const seconds = Math.round(time);
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const minutes = seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
  return `${minutes}:${two(seconds)}`;
}

const canRestart = ({ controls, phase }) => controls && phase !== "rendering" && phase !== "loading";

function showTally({ tally, phase }) {
  setText(byId("spp"), (tally.spp < 10 ? Math.floor(10 * tally.spp) / 10 : Math.floor(tally.spp)).toLocaleString("en"));
  setText(byId("noise"), tally.noise === null ? "–" : String(Number(tally.noise.toPrecision(2))));
  setText(byId("elapsed"), clock(tally.seconds));
  setText(byId("left"), phase === "rendering" && tally.seconds_left !== null ? clock(Math.ceil(tally.seconds_left)) : "–");
  byId("progress").value = phase === "finished" ? 1 : tally.fraction;
}

function showMessages({ errors, warnings, picture, integrator, device, closing }) {
  setText(byId("errors"), errors.join("\n"));
  byId("errors").hidden = errors.length === 0;
  byId("warnings").hidden = warnings.length === 0;
  setText(byId("warnings").firstChild, warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`);
  setText(byId("warnings").lastChild, warnings.join("\n\n"));
  const facts = [picture?.size.join(" × "), integrator, device].filter(Boolean).join(" · ");
  const ending = closing ? "The command has exited, so exposure and tone map are fixed." : "The command no longer answers.";
  setText(byId("about"), server.connected ? facts : `${facts}. ${ending}`);
}

export function showStatus() {
  const { status, connected } = server;
  const isLost = !connected && !status?.closing;
  document.querySelector("header").dataset.phase = isLost ? "lost" : status.phase;
  byId("stop").disabled = !connected || status.closing || stopping;
  if (isLost) setText(byId("phase"), "Disconnected");
  if (!status) return;
  const isRendering = status.phase === "rendering" && !isLost;
  if (!isLost) setText(byId("phase"), isRendering ? (stopping ? "Stopping" : status.title) : PHASES[status.phase]);
  setText(byId("scene"), status.scene);
  setText(byId("stop"), canRestart(status) ? "Restart" : "Stop");
  document.title = `${isRendering ? `${Math.floor(100 * status.tally.fraction)}%` : byId("phase").textContent} · ${status.scene}`;
  showTally(status);
  showMessages(status);
}

byId("stop").addEventListener("click", () => {
  stopping = !server.status.controls;
  post(canRestart(server.status) ? "restart" : "stop");
  showStatus();
});
