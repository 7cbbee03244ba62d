// What the JavaScript client does when its game stops running frames, as in a hidden tab. The timer that would take
// over never fires here, which is worse than any browser's throttling. The tests in Chromium hide a real tab.
import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { playerOf, record, startHost, steer, ticks, until, updateUntil } from "./client/host.js";

mock.method(globalThis, "setInterval", () => 0);

/** Joins with a player whose stick is held, and waits until the host has that input. */
async function joinHoldingStick(t) {
  const host = await startHost(t);
  const client = await host.join();
  const me = await playerOf(client);
  steer(client, () => ({ stick: 1 }));
  const stick = () => client.latest("Player", me).stick;
  await updateUntil(client, () => stick() === 1);
  return { client, stick };
}

test("without frames or timers, data keeps the connection going, and a held input is let go", async (t) => {
  const { client, stick } = await joinHoldingStick(t);
  const steps = record(client, "step");
  const changed = record(client, "changed", "Ball");
  await until(() => stick() === 0);
  assert.deepEqual(await client.send("Buy", { price: 11 }), { status: "refused", reason: "TooDear" });
  await ticks(client, 48);
  assert.deepEqual(steps, []);
  assert.ok(changed.length > 0);

  // Nothing has been saved up for the game's return.
  client.update();
  assert.equal(steps.filter(([step]) => !step.replay).length, 1);
  await updateUntil(client, () => stick() === 1);
});

test("a hidden page takes no steps, even if its game goes on with its frames", async (t) => {
  const { client, stick } = await joinHoldingStick(t);
  globalThis.document = { hidden: true };
  t.after(() => delete globalThis.document);
  await updateUntil(client, () => stick() === 0);
  globalThis.document.hidden = false;
  await updateUntil(client, () => stick() === 1);
});

test("a program that was frozen comes back without a burst of steps or of old effects", async (t) => {
  const { client } = await joinHoldingStick(t);
  await client.send("Order", { action: "Flash" });
  const flashes = record(client, "message", "Flash");
  await updateUntil(client, () => flashes.length);
  const frozenAt = client.tick;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000);

  flashes.length = 0;
  const steps = record(client, "step");
  client.update();
  assert.equal(steps.filter(([step]) => !step.replay).length, 1);
  await updateUntil(client, () => flashes.at(-1)?.[0].tick > frozenAt + 4 * 32);
  const old = flashes.filter(([{ tick }]) => tick > frozenAt && tick < frozenAt + 32);
  assert.deepEqual(old, []);
});

/** Runs `body` on a clock by which every frame comes after a break, as under a hidden tab's slow timers. */
async function withBreaks(t, body) {
  let time = performance.now();
  const clock = t.mock.method(performance, "now", () => (time += 2000));
  try {
    return await body();
  } finally {
    clock.mock.restore();
  }
}

const FOR_EVER = { connectTimeout: 1e9, timeout: 1e9, resumeAfter: 1e9 };

test("a client that ends in the frame after a break is freed once, and later clients play", async (t) => {
  const host = await startHost(t);
  for (let round = 0; round < 3; round++) {
    const client = await host.join(FOR_EVER);
    assert.deepEqual(await client.send("Buy"), { status: "accepted" });
    await withBreaks(t, () => client.close());
    assert.deepEqual([client.state, client.tick, client.connection], ["disconnected", 0, 0n]);
  }
});

test("a client that joins in the frame after a break keeps its first notices for the game's listeners", async (t) => {
  const host = await startHost(t);
  const said = await withBreaks(t, async () => {
    const client = await host.join({ ...FOR_EVER, hello: { name: "Brief" } });
    const heard = record(client, "message", "Said");
    await new Promise((resolve) => client.on("disconnected", resolve));
    await client.close();
    return heard;
  });
  assert.deepEqual(said.map(([{ text }]) => text), ["welcome"]);
});
