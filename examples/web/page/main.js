// Starts the page: it draws the sky at once, joins the server, and then draws the world in each frame.
import { listen } from "./controls.js";
import { Hud } from "./hud.js";
import { degrade, join, play, readWorld, requestNova } from "./network.js";
import { Scene } from "./scene.js";
/** @import { Client } from "./network.js" */

const scene = new Scene();
const hud = new Hud();
/** @type {Client | undefined} It is exported for the browser's console: `(await import("./main.js")).client`. */
export let client;

requestAnimationFrame(function frame(milliseconds) {
  requestAnimationFrame(frame);
  const world = client && readWorld(client);
  scene.draw(world, milliseconds / 1000);
  if (client && world) hud.show(world, client.stats, milliseconds / 1000);
});

try {
  const joined = await join(new URLSearchParams(location.search));
  const readControls = listen(() => requestNova(joined, hud));
  play(joined, readControls, scene, hud);
  hud.start((switches) => degrade(joined, switches));
  // Without a goodbye, the host would keep this comet for the whole grace period.
  addEventListener("pagehide", () => {
    client = undefined;
    joined.close();
  });
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  client = joined;
} catch (error) {
  hud.showError("Could not connect", error);
}
