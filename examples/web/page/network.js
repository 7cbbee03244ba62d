// All of the page's networking: joining, prediction, the request, and reading the world. Nothing here draws.
import { connect } from "@replicate/client";
import { schema } from "./comets.net.js";
import { fly } from "./rules.js";
/** @import { Steer } from "./comets.net.js" */
/** @import { Hud } from "./hud.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {Awaited<ReturnType<typeof join>>} Client */
/** @typedef {ReturnType<typeof readWorld>} World */

/**
 * Joins the server that the page's address names. It rejects with an error whose message is fit for the player.
 * @param {URLSearchParams} query
 */
export async function join(query) {
  const server = query.get("server") || `${location.protocol}//${location.hostname}:7778`;
  const transport = query.get("transport");
  if (transport && transport !== "webtransport" && transport !== "websocket") {
    throw new Error(`The transport must be webtransport or websocket, not "${transport}".`);
  }
  const name = query.get("name")?.trim() || `Guest ${Math.floor(10 + Math.random() * 90)}`;
  // The schema allows a name 24 bytes, and encodeInto stops at a whole character.
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(24));

  // At an http:// address the client tries WebTransport, and falls back to WebSocket.
  const { address, certificateHashes } = transport ? await force(server, transport) : { address: server };
  const client = await connect(schema, address, { hello: { name: name.slice(0, read) }, certificateHashes });
  if (transport && client.stats.transport !== transport) {
    await client.close();
    throw new Error(`There is no ${transport} at ${server}.`);
  }
  return client;
}

/**
 * Finds the address of one transport, which has no fall-back. If the server names none, `connect` will say why.
 * @param {string} server @param {string} transport
 * @returns {Promise<{address: string, certificateHashes?: string[]}>}
 */
async function force(server, transport) {
  if (transport === "websocket") return { address: server.replace(/^http/, "ws") };
  try {
    const url = new URL("/.well-known/replicate", server);
    const { port, certificateHashes } = (await (await fetch(url)).json()).webtransport;
    return { address: `webtransport://${url.hostname}:${port}`, certificateHashes };
  } catch {
    return { address: server };
  }
}

/**
 * Steers the player's comet, and passes on what the host tells.
 * @param {Client} client @param {() => Steer} readControls @param {Scene} scene @param {Hud} hud
 */
export function play(client, readControls, scene, hud) {
  // The player's comet moves at once, by the host's own rule. A replayed step has its input already.
  client.on("step", ({ dt, replay }) => {
    for (const [id, comet] of client.predicted("Comet")) {
      if (!replay) client.setInput("Comet", id, readControls());
      fly(comet, client.input("Comet", id), dt);
    }
  });

  client.on("message", "Caught", (effect) => scene.caught(effect));
  client.on("message", "Stolen", (effect) => scene.stolen(effect));
  client.on("message", "Scored", (effect) => scene.scored(effect));
  client.on("message", "Blasted", (effect) => scene.blasted(effect));

  client.on("interrupted", () => hud.showReconnecting(true));
  client.on("resumed", () => hud.showReconnecting(false));
  client.on("disconnected", (error) => hud.showError("Disconnected", error));
}

/** Asks for a nova, which the host may refuse. @param {Client} client @param {Hud} hud */
export async function requestNova(client, hud) {
  const { status, reason } = await client.send("Nova");
  if (status !== "accepted") hud.showRefusal(reason ?? status);
}

/** Makes the network worse on purpose. @param {Client} client @param {{lag: boolean, loss: boolean}} switches */
export function degrade(client, { lag, loss }) {
  client.simulate({ latency: lag ? 100 : 0, loss: loss ? 0.1 : 0 });
}

/**
 * Runs one frame, and returns what to draw: the player's comet predicted, and the rest interpolated.
 * @param {Client} client
 */
export function readWorld(client) {
  client.update();
  const [me] = client.owned("Comet").keys();
  const [round] = client.shown("Round").values();
  return { me, round, comets: client.shown("Comet"), stars: client.shown("Star") };
}
