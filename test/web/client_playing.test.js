// The JavaScript client's replicas, messages, prediction and interpolation, against a real host.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { play, playerOf, record, startHost, steer, ticks, until, updateUntil } from "./client/host.js";

describe("a client that plays", { concurrency: 3 }, () => {
  test("holds replicas as plain copies, by id", async (t) => {
    const { host, client, me } = await play(t);
    const other = await playerOf(await host.join({ hello: { name: "Bo" } }));
    await until(() => client.shown("Player").size === 2);
    const ada = { at: { x: 0, y: 0 }, jumps: 0, name: "Ada", gold: 10, chest: null, stick: 0 };
    assert.deepEqual(client.shown("Player"), new Map([[me, ada], [other, { ...ada, name: "Bo" }]]));
    assert.deepEqual(client.owned("Player"), new Map([[me, ada]]));
    assert.deepEqual([client.owns(me), client.owns(other)], [true, false]);

    client.latest("Player", me).gold = 99;
    client.predicted("Player", me).jumps = 99;
    assert.deepEqual([client.latest("Player", me), client.predicted("Player", me)], [ada, ada]);
    for (const id of [me, null, undefined, 2n ** 64n - 1n]) assert.equal(client.shown("Chest", id), undefined);
  });

  test("hears an object appear, change in a field marked notify, and vanish", async (t) => {
    const { client, me } = await play(t);
    const [appeared, changed, vanished] = ["appeared", "changed", "vanished"].map((n) => record(client, n, "Chest"));
    const rebound = record(client, "rebound", "Player");
    await client.send("Order", { action: "MakeChest" });
    const [[, { id }]] = await until(() => appeared.length && appeared);
    await until(() => client.shown("Chest", client.shown("Player", me).chest)?.dust > 5);
    assert.deepEqual(changed, []);

    await client.send("Order", { action: "OpenChest" });
    const [[chest, change]] = await until(() => changed.length && changed);
    assert.deepEqual([chest.open, change.before.open, change.id, change.fields], [true, false, id, ["open", "dust"]]);

    await client.send("Order", { action: "BreakChest" });
    await until(() => vanished.length && rebound.some(([, { present }]) => !present));
    assert.deepEqual(vanished[0][1], { id, cause: "destroyed", successor: undefined });
    assert.deepEqual(rebound.at(-1)[1], { id: me, target: id, present: false });
  });

  test("tells a late listener once of what has appeared, and a removed one nothing", async (t) => {
    const { host, client, me } = await play(t);
    const early = record(client, "appeared", "Player");
    await until(() => early.length && client.state === "ready");
    const late = record(client, "appeared", "Player");
    const ready = record(client, "ready");
    const removed = t.mock.fn();
    client.on("ready", removed)();
    client.on("changed", "Ball", removed)();
    assert.deepEqual(late.map(([player, { id }]) => [player.name, id]), [["Ada", me]]);
    await host.join({ hello: { name: "Bo" } });
    await until(() => early.length === 2 && ready.length);
    assert.deepEqual(late.map(([player]) => player.name), ["Ada", "Bo"]);
    assert.deepEqual([ready.length, removed.mock.callCount()], [1, 0]);
  });

  test("gets each message's own outcome, and events and effects", async (t) => {
    const { client, me } = await play(t);
    const said = record(client, "message", "Said");
    const flashes = record(client, "message", "Flash");
    const text = "\ufeffçà 🙂 \0 <b>";
    const outcomes = await Promise.all([
      client.send("Buy", { price: 4 }),
      client.send("Buy", { price: 11 }),
      client.send("Launch"),
      client.send("Say", { text }),
      client.send("Ask", { question: "x".repeat(5000) }),
      client.send("Order", { action: "Flash" }),
    ].map((sent) => sent.then(({ status, reason }) => (reason ? `${status} ${reason}` : status))));
    assert.deepEqual(outcomes, ["accepted", "refused TooDear", "refused", "accepted", "invalid", "accepted"]);
    await until(() => client.latest("Player", me).gold === 6 && said.at(-1)?.[0].text === text && flashes.length);
    assert.equal(flashes[0][0].tick, flashes[0][1].tick);
    let answer = await client.send("Ask");
    for (let tries = 0; tries < 20 && answer.status === "unknown"; tries++) answer = await client.send("Ask");
    assert.deepEqual(answer, { status: "accepted" });
  });

  test("is told that the host is paused", async (t) => {
    const { client } = await play(t, "--pause-at", "1");
    await until(() => client.paused);
    assert.deepEqual(await client.send("Buy"), { status: "paused" });
    assert.equal((await new Promise((resolve) => client.on("step", resolve))).dt, 0);
  });

  test("moves at once, ahead of the host, and ends with the host's state", async (t) => {
    const { client, me } = await play(t);
    client.simulate({ latency: 60 });
    let steps = 0;
    let first;
    steer(client, () => ({ stick: ++steps <= 16 ? 0.9 : 0, jump: steps === 1 }));
    client.on("step", () => (first ??= [client.predicted("Player", me), client.latest("Player", me)]));
    await updateUntil(client, () => first);
    assert.equal(client.predicted("Player", me).at.x, steps / 4);
    // The stick is rounded to 1, as the host will see it. Both listeners got the same predicted object.
    assert.deepEqual(first.map(({ at, jumps }) => [at.x, jumps]), [[0.25, 1], [0, 0]]);
    const agree = (...players) => players.every(({ at }) => Math.abs(at.x - players[0].at.x) < 0.01);
    await updateUntil(client, () => {
      const latest = client.latest("Player", me);
      const moved = steps > 16 && latest.jumps === 1 && latest.at.x > 0 && latest.stick === 0;
      return moved && agree(latest, client.predicted("Player", me), client.shown("Player", me));
    });
  });

  test("rolls back and replays when the host knows better", async (t) => {
    const lines = [];
    const client = await (await startHost(t)).join({ log: (level, line) => lines.push(`${level} ${line}`) });
    const me = await playerOf(client);
    client.simulate({ latency: 60 });
    client.setSmoothing({ easeTime: 0, logCorrections: true });
    steer(client, () => ({}));
    const steps = record(client, "step");
    const corrected = record(client, "corrected", "Player");
    await ticks(client, 16);
    assert.deepEqual([corrected, steps.filter(([step]) => step.replay)], [[], []]);

    await client.send("Order", { action: "Shove" });
    await until(() => client.shown("Player", me).at.y === 4 && steps.some(([step]) => step.replay) && lines.length);
    const [player, { id, predicted, fields }] = corrected[0];
    assert.deepEqual([id, player.at.y, predicted.at.y, fields], [me, 4, 0, ["at"]]);
    assert.match(lines.join(), /Player.*at/);
    assert.equal(client.stats.corrections, corrected.length);
    assert.ok(client.stats.steps >= steps.filter(([step]) => !step.replay).length);
  });

  test("draws a jump at once if it is marked as a teleport", async (t) => {
    const { client, me } = await play(t, "--grace", "0");
    await until(() => client.shown("Player", me));
    // The host would correct the jumps, so it is kept from hearing of them.
    client.simulate({ loss: 1 });
    const shown = [];
    client.on("step", ({ replay }) => {
      if (replay) return;
      client.predicted("Player", me).at.x += 64;
      client.teleport(me);
    });
    await updateUntil(client, () => shown.push(client.shown("Player", me).at.x) > 30 && shown.at(-1) > 0);
    client.simulate({});
    assert.deepEqual(shown.filter((x) => x % 64), []);
  });

  test("shows a predicted spawn until the host's object or refusal comes", async (t) => {
    const { client } = await play(t);
    const vanished = record(client, "vanished", "Rocket");
    const launch = client.send("Launch", { allowed: true });
    const matched = client.predictSpawn(launch, "Rocket", { fuel: 1 });
    const unmatched = client.predictSpawn(client.send("Launch"), "Rocket", { fuel: 2 });
    assert.deepEqual(client.shown("Rocket"), new Map([[matched, { fuel: 1 }], [unmatched, { fuel: 2 }]]));
    await until(() => vanished.length === 2 && client.shown("Rocket").size === 1);
    const [[real, rocket]] = client.shown("Rocket");
    const ends = new Map(vanished.map(([, { id, cause, successor }]) => [id, [cause, successor]]));
    assert.deepEqual(ends.get(unmatched), ["unmatched", undefined]);
    assert.deepEqual([ends.get(matched), rocket], [["matched", real], { fuel: 9 }]);
    await launch;
    assert.equal(client.predictSpawn(launch, "Rocket", {}), undefined);
  });

  test("interpolates another's object, unless that is switched off or the object is predicted", async (t) => {
    const { client, me } = await play(t);
    const [ball] = await until(() => client.shown("Ball").size && [...client.shown("Ball").keys()]);
    const x = (timeline) => timeline("Ball", ball).x;
    await until(() => x(client.shown) % 1 && x(client.shown) < x(client.latest) && client.shownTime < client.hostTime);

    client.setSmoothing({ interpolation: false, prediction: false });
    await ticks(client, 2);
    assert.equal(x(client.shown), x(client.latest));
    const stop = client.on("step", () => (client.predicted("Player", me).at.y = 50));
    await ticks(client, 4);
    assert.equal(client.shown("Player", me).at.y, 0);
    stop();

    client.setSmoothing({});
    client.on("step", () => client.predicted("Ball").forEach((each) => each.x++));
    assert.deepEqual([client.setPredicted(ball, true), client.setPredicted(12345n, true)], [true, false]);
    await until(() => client.predicted("Ball", ball) && x(client.predicted) > x(client.latest));
  });

  test("travels, and loads the new space", async (t) => {
    const { client, me } = await play(t);
    await until(() => client.shown("Ball").size);
    await new Promise((resolve) => client.on("ready", resolve));
    const heard = [];
    client.on("traveled", (space) => {
      heard.push(space, client.shown("Ball").size);
      client.on("ready", () => heard.push("ready"));
    });
    await client.send("Order", { action: "Travel" });
    await until(() => heard.includes("ready") && client.shown("Player", me));
    assert.deepEqual([heard, client.space], [[7, 0, "ready"], 7]);
  });

  test("feels lag and loss that are switched on during play, and resumes after a cut", async (t) => {
    const host = await startHost(t, "--grace", "60");
    const client = await host.join({ resumeAfter: 1500 });
    const me = await playerOf(client);
    client.simulate({ latency: 100, jitter: 5, loss: 0.2, duplicates: 0.1, bandwidth: 1e6 });
    await until(() => client.stats.roundTrip > 150 && client.stats.loss > 0);

    const [interrupted, resumed] = [record(client, "interrupted"), record(client, "resumed")];
    client.simulate({ loss: 1 });
    await until(() => client.interrupted && interrupted.length);
    const sent = client.send("Order", { action: "Shove" });
    client.simulate({});
    assert.deepEqual(await sent, { status: "accepted" });
    await until(() => resumed.length && client.latest("Player", me).at.y === 4);
    assert.equal(interrupted[0][0].code, "timed-out");
    const { bytesIn, bytesOut, objects, interpolationDelay } = client.stats;
    assert.ok(client.stats.resumed > 0 && bytesIn > 0 && bytesOut > 0 && interpolationDelay >= 0);
    assert.equal(objects, 2);
  });
});
