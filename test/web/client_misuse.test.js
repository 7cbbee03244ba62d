// A game's mistakes give ordinary errors, and leave the module and the connection working.
import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { connect, play, record, schema, startHost, steer, ticks, until } from "./client/host.js";

const instantiate = mock.method(WebAssembly, "instantiate");

async function memorySize() {
  const { exports } = await instantiate.mock.calls[0].result;
  return Object.values(exports).find((each) => each instanceof WebAssembly.Memory).buffer.byteLength;
}

test("wrong arguments to connect reject, and name the argument", async (t) => {
  const host = await startHost(t);
  await assert.rejects(connect({}, host.address), { name: "TypeError", message: /replicate-gen/ });
  await assert.rejects(connect(schema), { name: "TypeError", message: /address/ });
  await assert.rejects(connect(schema, host.address, null), { name: "TypeError", message: /options/ });
  for (const [options, name, message] of [
    [{ timeOut: 5 }, "TypeError", /"timeOut".*timeout/],
    [{ timeout: -1 }, "RangeError", /timeout/],
    [{ connectTimeout: NaN }, "RangeError", /connectTimeout/],
    [{ maxObjects: "5" }, "TypeError", /maxObjects/],
    [{ token: 5 }, "TypeError", /token/],
    [{ certificateHashes: "ab" }, "TypeError", /certificateHashes/],
    [{ hello: { name: 5 } }, "TypeError", /name/],
  ]) {
    await assert.rejects(host.join(options), { name, message });
  }
});

test("wrong arguments to a client throw, and it plays on", async (t) => {
  const { client, me } = await play(t);
  for (const [call, name, message] of [
    [() => client.shown("Plyer"), "TypeError", /"Plyer".*Player/],
    [() => client.shown("Buy"), "TypeError", /no object called "Buy"/],
    [() => client.latest("Player", 1), "TypeError", /bigint/],
    [() => client.owned(), "TypeError", /undefined/],
    [() => client.owns("1"), "TypeError", /bigint/],
    [() => client.teleport(), "TypeError", /bigint/],
    [() => client.setPredicted(me), "TypeError", /true or false/],
    [() => client.setInput("Ball", me, {}), "TypeError", /Ball takes no input/],
    [() => client.setInput("Player", me, { stik: 1 }), "TypeError", /stik/],
    [() => client.input("Move", me), "TypeError", /no object called "Move"/],
    [() => client.send("Said", {}), "TypeError", /no request or command called "Said"/],
    [() => client.send("Hello", {}), "TypeError", /no request or command/],
    [() => client.send("Order", { action: "Fly" }), "RangeError", /action/],
    [() => client.predictSpawn(Promise.resolve(), "Rocket", {}), "TypeError", /promise/],
    [() => client.predictSpawn(client.send("Launch"), "Launch", {}), "TypeError", /no object/],
    [() => client.on("apeared", "Player", () => {}), "TypeError", /"apeared".*appeared/],
    [() => client.on("appeared", () => {}), "TypeError", /no object called a function/],
    [() => client.on("message", "Buy", () => {}), "TypeError", /no event or effect/],
    [() => client.on("ready"), "TypeError", /listener/],
    [() => client.simulate({ loss: 10 }), "RangeError", /loss must be from 0 to 1/],
    [() => client.simulate({ latency: -1 }), "RangeError", /latency/],
    [() => client.simulate({ jitter: Infinity }), "RangeError", /jitter/],
    [() => client.simulate({ lag: 1 }), "TypeError", /"lag"/],
    [() => client.setSmoothing({ snapDistance: NaN }), "RangeError", /snapDistance/],
    [() => client.setSmoothing({ easeTime: -1 }), "RangeError", /easeTime/],
  ]) {
    assert.throws(call, { name, message }, String(call));
  }
  assert.deepEqual(await client.send("Buy"), { status: "accepted" });
});

test("a listener that throws does not stop the others, or the step", async (t) => {
  const { client, me } = await play(t);
  const errors = record(client, "error");
  client.on("changed", "Ball", () => assert.fail("in a notice"));
  const changed = record(client, "changed", "Ball");
  client.on("step", () => client.update());
  steer(client, () => ({ stick: 1 }));
  await until(() => changed.length > 1 && client.latest("Player", me).at.x > 0);
  const messages = new Set(errors.map(([error]) => error.message));
  assert.deepEqual([...messages].map((message) => message.slice(0, 11)).sort(), ["in a notice", "update() ca"]);
});

test("an async listener that fails is reported like any other", async (t) => {
  const { client } = await play(t);
  const errors = record(client, "error");
  client.on("ready", async () => {
    await client.send("Buy");
    throw new Error("after a wait");
  });
  await until(() => errors.length);
  assert.equal(errors[0][0].message, "after a wait");
});

test("an impossible edit of a predicted object is reported, and the object stays as it was", async (t) => {
  const { client, me } = await play(t);
  const errors = record(client, "error");
  client.on("step", () => Object.assign(client.predicted("Player", me), { at: { x: 5, y: 5 }, jumps: "many" }));
  await until(() => errors.length);
  assert.match(errors[0][0].message, /Player\.jumps/);
  assert.deepEqual(client.predicted("Player", me).at, { x: 0, y: 0 });
});

test("without a listener for errors, or from one, an exception is uncaught", async (t) => {
  const { client } = await play(t);
  const uncaught = [];
  process.setUncaughtExceptionCaptureCallback((error) => uncaught.push(error.message));
  t.after(() => process.setUncaughtExceptionCaptureCallback(null));
  const stop = client.on("step", () => assert.fail("first"));
  await until(() => uncaught.includes("first"));
  client.on("error", () => assert.fail("second"));
  await until(() => uncaught.includes("second"));
  stop();
  await ticks(client, 2);
});

for (const notice of [["step"], ["changed", "Ball"]]) {
  test(`a client may be closed in a listener for ${notice[0]}, and throws if it is used afterwards`, async (t) => {
    const { host, client, me } = await play(t);
    const errors = record(client, "error");
    const sizes = [];
    client.on("disconnected", () => sizes.push(client.shown("Player").size));
    await new Promise((resolve) => {
      client.on(...notice, () => {
        client.predicted("Player");
        resolve(client.close());
      });
    });
    assert.deepEqual([errors, sizes, client.state], [[], [0], "disconnected"]);
    for (const call of [
      () => client.update(),
      () => client.shown("Player"),
      () => client.send("Buy"),
      () => client.setInput("Player", me, {}),
      () => client.simulate({}),
      () => client.on("ready", () => {}),
    ]) {
      assert.throws(call, { name: "ReplicateError", code: "invalid", message: /closed/ });
    }
    assert.deepEqual(await (await host.join()).send("Buy"), { status: "accepted" });
  });
}

test("memory may grow in the middle of a step, and what a call or a client took is given back", async (t) => {
  const { client, me } = await play(t);
  const before = await memorySize();
  const text = "x".repeat(60_000);
  let sent;
  let spawned = 0;
  // Each stand-in is kept until its command is refused, and together they need more memory than there is.
  steer(client, () => {
    while (spawned * text.length < before) {
      client.predictSpawn((sent ??= client.send("Launch")), "Sign", { text });
      spawned++;
    }
    return { stick: 1 };
  });
  await until(() => sent && client.latest("Player", me).at.x > 0);
  assert.equal((await sent).status, "refused");
  assert.equal(client.shown("Player", me).name, "Ada");
  const grown = await memorySize();
  assert.ok(grown > before);

  // Each round borrows the text twice, so a leak of either would fill the memory.
  for (let round = 0; round * text.length < grown; round++) {
    assert.throws(() => client.predictSpawn(sent, "Sign", { text, size: "big" }), TypeError);
    await assert.rejects(connect(schema, "nowhere", { token: text }), { code: "invalid" });
  }
  assert.equal(await memorySize(), grown);
});
