// A step in JavaScript predicts what a host computes in C++. Both run in one module, on a clock that the test moves.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { generate, module, SOURCE, structs } from "./values/support.js";

const { handle, tables: { Kart, Drive } } = await generate(join(SOURCE, "test/web/values/kart.fbs"));
const START = { driver: "Ada", laps: [1.5], trophies: new Map([["cup", { name: "cup", year: 1999 }]]) };
const [SHOWN, PREDICTED] = [1, 2];
const FRAMES = 600;

/**
 * The twin of `drive` in values/host.cpp, if `f` is Math.fround.
 * @type {(kart: any, input: any, dt: number, f: (x: number) => number) => void}
 */
function drive(kart, input, dt, f) {
  kart.speed = f(f(kart.speed * f(0.98)) + f(input.throttle * dt));
  kart.at.x = f(kart.at.x + f(kart.speed * dt));
  kart.at.y = f(kart.at.y + f(f(kart.speed * input.steer) * dt));
  kart.distance = f(kart.distance + f(kart.speed * dt));
  kart.odometer += kart.speed / 3;
  kart.steps += 0x1_0000_0000_0001n;
}

/**
 * Returns the kart as it is last shown, and the number of corrections after the first second.
 * @param {(x: number) => number} round
 */
function play(round) {
  const host = module._test_host_create(handle);
  const client = module._rep_client_create(handle, 0);
  const endpoint = module._rep_host_local(host);
  module._rep_client_connect(client, endpoint, 0);
  const scratch = module.allocate(256);
  const [step, cursor] = [scratch, scratch + 128];
  /** @type {(timeline: number, visit: (id: bigint, value: number) => void) => void} */
  const forEachKart = (timeline, visit) => {
    for (module._rep_client_begin(client, timeline, Kart.type, 0, cursor); module._rep_client_next(client, cursor); ) {
      const { id, value } = structs.rep_cursor;
      visit(module.view.getBigUint64(cursor + id, true), module.view.getUint32(cursor + value, true));
    }
  };
  const corrections = () =>
    module.withStruct(structs.rep_client_stats, (/** @type {number} */ stats) => {
      module._rep_client_get_stats(client, stats);
      return Number(module.view.getBigUint64(stats + structs.rep_client_stats.corrections, true));
    });

  /** @type {any} */
  let shown;
  let atFirst = 0;
  for (let frame = 0; frame < FRAMES; ++frame) {
    const now = BigInt(frame) * 16_666_667n;
    Kart.lend(START, (/** @type {number} */ start) => module._test_host_frame(host, now, Kart.type, Drive.type, start));
    module._rep_client_receive(client, now);
    forEachKart(SHOWN, (_, value) => Kart.read(value));
    while (module._rep_client_next_step(client, step)) {
      forEachKart(PREDICTED, (id, value) => {
        const input = { throttle: 2 + Math.sin(frame / 9), steer: Math.cos(frame / 20) };
        if (!module.view.getUint8(step + structs.rep_step.replay)) {
          Drive.lend(input, (/** @type {number} */ at) => module._rep_client_set_input(client, id, Drive.type, at));
        }
        const kart = Kart.read(value);
        const dt = module.view.getFloat32(step + structs.rep_step.dt, true);
        drive(kart, Drive.read(module._rep_client_input(client, id, Drive.type)), dt, round);
        Kart.write(value, kart);
      });
    }
    module._rep_client_flush(client);
    forEachKart(SHOWN, (_, value) => (shown = Kart.read(value)));
    if (frame === 60) atFirst = corrections();
  }
  const result = { shown, corrections: corrections() - atFirst };
  module._free(scratch);
  module._rep_client_destroy(client);
  module._rep_endpoint_free(endpoint);
  module._rep_host_destroy(host);
  return result;
}

test("a step that rounds as the host does is never corrected, and keeps the other fields", () => {
  const { shown, corrections } = play(Math.fround);
  assert.equal(corrections, 0);
  assert.ok(shown.at.x > 10, `the kart has reached only ${shown.at.x}`);
  assert.deepEqual({ driver: shown.driver, laps: shown.laps, trophies: shown.trophies }, START);
});

test("a step that computes in doubles is corrected", () => {
  assert.ok(play((x) => x).corrections > 0);
});

test("predicting leaks nothing", () => {
  const before = module._test_bytes_in_use();
  play(Math.fround);
  assert.equal(module._test_bytes_in_use(), before);
});
