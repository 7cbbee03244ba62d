// How the JavaScript client joins a host, fails to, and leaves.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  connect, folder, generate, play, playerOf, record, ReplicateError, run, schema, startHost, until,
} from "./client/host.js";

const failure = (code, message = /./) => ({ name: "ReplicateError", code, message });

/** Listens on a port that takes connections and never answers. */
async function silentPort(t) {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.resume().on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return { server, sockets, address: `ws://127.0.0.1:${server.address().port}` };
}

// Node has a WebSocket of its own from version 22. It cannot be cut off, so a silent host would keep a program running.
globalThis.WebSocket = function () {
  assert.fail("Node's own WebSocket was used");
};

// This comes first, because only the first connect that succeeds in it loads the module.
test("a module that cannot be loaded is named, and the next connect tries again", async (t) => {
  const host = await startHost(t);
  await assert.rejects(host.join({ wasmUrl: join(folder, "lost.wasm") }), failure("system", /lost\.wasm.*wasmUrl/));
  // This is the kind of text that import.meta.resolve returns.
  await host.join({ wasmUrl: pathToFileURL(join(process.env.REPLICATE_JS, "dist/replicate_wasm.wasm")).href });
});

test("listeners that are added right after connecting miss nothing", async (t) => {
  const client = await (await startHost(t)).join({ hello: { name: "Zoë" } });
  const said = record(client, "message", "Said");
  const ready = record(client, "ready");
  await until(() => said.length && ready.length);
  assert.deepEqual(said[0][0], { text: "welcome" });
  assert.equal(client.latest("Player", await playerOf(client)).name, "Zoë");
  assert.deepEqual([client.state, client.progress, client.tickRate, client.space], ["ready", 1, 32, 0]);
  assert.ok(client.connection > 0n);
});

test("an event and a kick that come in the frame of joining reach such listeners too", async (t) => {
  const client = await (await startHost(t)).join({ hello: { name: "Brief" } });
  const said = record(client, "message", "Said");
  assert.equal((await new Promise((resolve) => client.on("disconnected", resolve))).code, "kicked");
  assert.deepEqual(said.map(([{ text }]) => text), ["welcome"]);
});

test("an http address falls back to WebSocket where there is no WebTransport", async (t) => {
  const host = await startHost(t);
  host.address = new URL(host.address.replace("ws:", "http:"));
  assert.equal((await host.join()).stats.transport, "websocket");
});

test("a refused hello rejects with the game's reason", async (t) => {
  const error = await (await startHost(t)).join({ hello: { name: "Mallory" } }).catch((thrown) => thrown);
  assert.ok(error instanceof ReplicateError && error instanceof Error);
  assert.deepEqual([error.code, error.reason], ["refused", "Banned"]);
});

test("another build or another schema is turned away", async (t) => {
  const host = await startHost(t, "--build-id", "v2");
  await assert.rejects(host.join({ buildId: "v1" }), failure("build-mismatch"));
  await host.join({ buildId: "v2" });

  writeFileSync(join(folder, "other.fbs"), 'include "replicate.fbs"; table Stone (object, audience: "everyone") {}');
  const other = await generate(join(folder, "other.fbs"), "other");
  await assert.rejects(connect(other, host.address, { buildId: "v2" }), failure("schema-mismatch"));
  await assert.rejects(connect(other, host.address, { hello: {} }), { name: "TypeError", message: /no hello table/ });
});

test("only the pinned key is accepted", async (t) => {
  const [right, wrong] = ["right", "wrong"].map((name) => run("replicate-server", "keygen", join(folder, name)));
  const host = await startHost(t, "--key", join(folder, "right"));
  await assert.rejects(host.join({ serverKey: wrong }), failure("key-mismatch"));
  await assert.rejects(host.join({ serverKey: "" }), failure("invalid"));
  await assert.rejects(host.join({ serverKey: readFileSync(join(folder, "right"), "utf8") }), failure("invalid"));
  await host.join({ serverKey: right });
});

test("a host that asks for tokens admits only a client with one", async (t) => {
  const key = join(folder, "tokens.key");
  run("replicate-server", "token", "--make-keys", key);
  const host = await startHost(t, "--token-key", `${key}.pub`, "--token-audience", "eu");
  await assert.rejects(host.join(), failure("bad-token"));
  await host.join({ token: run("replicate-server", "token", "--signing-key", key, "--audience", "eu").trim() });
});

test("a bad address, a bad hash and a closed port each say what is wrong", async (t) => {
  await assert.rejects(connect(schema, "127.0.0.1"), failure("invalid", /127\.0\.0\.1/));
  const { server, address } = await silentPort(t);
  const certificateHashes = ["ab".repeat(32), "xyz"];
  await assert.rejects(connect(schema, address, { certificateHashes }), failure("invalid", /xyz/));
  await once(server.close(), "close");
  await assert.rejects(connect(schema, address), failure("unreachable", new RegExp(address)));
});

test("an attempt that times out or is aborted closes its socket", async (t) => {
  const { sockets, address } = await silentPort(t);
  const attempt = new AbortController();
  const connecting = connect(schema, address, { signal: attempt.signal, connectTimeout: 600_000 });
  await until(() => sockets.length);
  attempt.abort(new Error("changed my mind"));
  await assert.rejects(connecting, /changed my mind/);
  await assert.rejects(connect(schema, address, { signal: attempt.signal }), /changed my mind/);
  await assert.rejects(connect(schema, address, { connectTimeout: 100 }), failure("unreachable"));
  await until(() => sockets.every((socket) => socket.closed));
});

test("a kick ends every wait, and the client then answers as one that holds nothing", async (t) => {
  const { client, me } = await play(t);
  await until(() => client.shown("Player", me));
  const vanished = record(client, "vanished", "Player");
  const ended = record(client, "disconnected");
  const withheld = client.send("Order", { action: "Withhold" });
  client.send("Order", { action: "Kick" });
  assert.deepEqual(await withheld, { status: "unknown" });
  const [[error]] = await until(() => ended.length && ended);
  assert.deepEqual([error.code, error.message], ["kicked", "asked for it"]);
  assert.equal(vanished[0][1].cause, "disconnected");

  // Once the client has freed itself, its figures no longer change.
  await until(() => client.stats === client.stats);
  client.update();
  client.simulate({ loss: 1 });
  client.setInput("Player", me, { stick: 1 });
  assert.deepEqual([client.state, client.shown("Player").size, client.owns(me)], ["disconnected", 0, false]);
  assert.deepEqual(await client.send("Buy"), { status: "unknown" });
  assert.ok(client.stats.bytesIn > 0);
  assert.equal(await new Promise((resolve) => client.on("disconnected", resolve)), error);
});

test("a server that stops says so", async (t) => {
  const { host, client } = await play(t);
  const ended = new Promise((resolve) => client.on("disconnected", resolve));
  await host.stop();
  assert.equal((await ended).code, "host-closed");
});

test("close delivers the last command over a lossy link, and then the goodbye", async (t) => {
  const { host, client } = await play(t);
  const said = record(await host.join(), "message", "Said");
  const ended = record(client, "disconnected");
  client.simulate({ latency: 20, loss: 0.3 });
  const sent = client.send("Say", { text: "bye" });
  await Promise.all([client.close(), client.close()]);
  assert.deepEqual(await sent, { status: "unknown" });
  assert.deepEqual(ended.map(([error]) => error.code), ["left"]);
  await until(() => said.some(([{ text }]) => text === "bye") && /left: .*left/.test(host.log));
});
