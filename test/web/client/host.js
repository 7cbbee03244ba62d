// What the tests of the JavaScript client share: the built package, the game's schema, and a server that plays it.
// Tests wait for a condition and never for a fixed time, so a slow machine only makes them slower.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

const PATIENCE = 60_000;
const { REPLICATE_BIN, REPLICATE_JS, REPLICATE_NATIVE } = process.env;
// The server would take these variables for its options.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(REPLICATE|AGONES)_/.test(name)));

export const folder = mkdtempSync(join(tmpdir(), "replicate-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Runs one of the project's programs, and returns what it printed. */
export function run(program, ...words) {
  return execFileSync(join(REPLICATE_BIN, program), words, { env, encoding: "utf8", stdio: "pipe" });
}

/** Generates the module of a schema, and returns its `schema`. */
export async function generate(path, name) {
  run("replicate-gen", path, "--typescript", "-o", folder);
  return (await import(pathToFileURL(join(folder, `${name}.net.js`)))).schema;
}

writeFileSync(join(folder, "package.json"), '{"type": "module"}');
export const schema = await generate(fileURLToPath(new URL("yard.fbs", import.meta.url)), "yard");
export const { connect, ReplicateError } = await import(pathToFileURL(join(REPLICATE_JS, "dist/node.js")));

/** Calls `check` until it returns something true, and returns that. */
export async function until(check) {
  for (const deadline = performance.now() + PATIENCE; performance.now() < deadline; await sleep(5)) {
    const result = check();
    if (result) return result;
  }
  throw new Error(`this never became true: ${check}`);
}

/** Runs the game's frames until `check` holds. */
export const updateUntil = (client, check) =>
  until(() => {
    client.update();
    return check();
  });

/** Starts a server for the length of a test. Its `join` connects a client, which is closed when the test ends. */
export async function startHost(test, ...options) {
  const game = join(REPLICATE_NATIVE, "test/web/client/yard_game.so");
  const words = ["--game", game, "--listen", "ws://127.0.0.1:0", "--timeout", "60", "--seconds", "600", ...options];
  const server = spawn(join(REPLICATE_BIN, "replicate-server"), words, { env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  const clients = [];
  const host = {
    log: "",
    async join(settings = {}) {
      const client = await connect(schema, host.address, { connectTimeout: PATIENCE, timeout: PATIENCE, ...settings });
      clients.push(client);
      return client;
    },
    async stop() {
      server.kill();
      await exited;
    },
  };
  server.stderr.on("data", (text) => (host.log += text));
  test.after(async () => {
    await Promise.all(clients.map((client) => client.close()));
    await host.stop();
  });
  await until(() => /listening on ws:.*\n/.test(host.log) || server.exitCode !== null);
  host.address = /listening on (ws:\/\/[\d.:]+)/.exec(host.log)?.[1];
  if (!host.address) throw new Error(`the server did not start: ${host.log}`);
  return host;
}

/** Waits for a client's own player, and returns its id. */
export const playerOf = (client) => until(() => [...client.owned("Player").keys()][0]);

/** Starts a server, and joins it. */
export async function play(test, ...options) {
  const host = await startHost(test, ...options);
  const client = await host.join({ hello: { name: "Ada" } });
  return { host, client, me: await playerOf(client) };
}

/** Returns an array that gets the arguments of each such notice. */
export function record(client, ...notice) {
  const heard = [];
  client.on(...notice, (...args) => heard.push(args));
  return heard;
}

/** Predicts the client's player as the host moves it. `input` gives each new step's input. */
export function steer(client, input) {
  return client.on("step", ({ dt, replay }) => {
    for (const [id, player] of client.predicted("Player")) {
      if (!replay) client.setInput("Player", id, input());
      const { stick, jump } = client.input("Player", id);
      player.at.x += 8 * stick * dt;
      if (jump) player.jumps++;
    }
  });
}

/** Waits until the client has heard of this many more ticks. */
export async function ticks(client, count) {
  const last = client.tick + count;
  await until(() => client.tick >= last);
}
