// The browser's transport, without a client on top, against a server that the tests play by hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { FakeNetwork, frame, join, settle } from "./cpp/fake_network.js";

const { default: createModule } = await import(pathToFileURL(`${process.env.PLATFORM_BUILD}/bin/bare_transport.mjs`));
const [RELIABLE, STATE, MESSAGES, CLOSE] = [0, 1, 2, 3];

/** Runs a test with a new module, on a clock that moves only in `wait`. */
function scenario(name, body, options = {}) {
  test(name, async (t) => {
    const network = new FakeNetwork();
    const module = await createModule({ ...network.options(), ...options });
    t.mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
    const events = async () => {
      await settle();
      const all = [];
      for (let event; (event = module.ccall("next_event", "string")); ) all.push(event);
      return all;
    };
    const dial = async (address) => {
      assert(module.ccall("dial", "boolean", ["string"], [address]));
      await settle();
    };
    const open = async (address) => {
      await dial(address);
      const link = (address.startsWith("ws") ? network.sockets : network.sessions).at(-1);
      link.accept();
      assert.deepEqual(await events(), [`opened ${address}`]);
      return link;
    };
    const wait = async (seconds) => {
      for (let i = 0; i < seconds * 10; ++i) t.mock.timers.tick(100);
      await settle();
    };
    const offer = (hash) => {
      network.answer = () => Response.json({ webtransport: { port: 2, certificateHashes: [hash.repeat(32)] } });
    };
    const pretend = (key, value) => {
      globalThis[key] = value;
      t.after(() => delete globalThis[key]);
    };
    await body({ network, module, events, dial, open, wait, offer, pretend });
  });
}

scenario("a WebSocket carries a frame's packets in messages of at most 16 KiB", async ({ module, open, events }) => {
  const socket = await open("ws://game.test:1/room?a=b");
  assert.deepEqual([socket.url, socket.protocol], ["ws://game.test:1/room?a=b", "replicate"]);
  for (let i = 0; i < 14; ++i) module._send_packet(i % 3, 1219, i);
  module._flush_packets();
  const frames = Array.from({ length: 14 }, (_, i) => frame(i % 3, 1219, i));
  assert.deepEqual(socket.sent, [join(...frames.slice(0, 13)), frames[13]]);
  socket.deliver(join(frame(RELIABLE, 3, 7), frame(STATE, 1219, 8), frame(MESSAGES, 0)));
  assert.deepEqual(await events(), ["packet 0 3 7", "packet 1 1219 8", "packet 2 0 0"]);
});

scenario("a stalled WebSocket is given only the reliable packets", async ({ module, open }) => {
  const socket = await open("ws://game.test:1/");
  socket.bufferedAmount = 5000;
  for (const kind of [STATE, RELIABLE, MESSAGES]) module._send_packet(kind, 10, kind);
  assert.equal(module._backlog(), 5012);
  module._flush_packets();
  assert.deepEqual(socket.sent, [frame(RELIABLE, 10)]);
});

scenario("WebTransport sends what fits as a datagram, and the rest as frames", async ({ module, open }) => {
  const session = await open("webtransport://game.test:2/");
  assert.equal(module._max_packet_size(), 1023);
  module._send_packet(STATE, 1023, 5);
  module._send_packet(MESSAGES, 1024, 6);
  module._send_packet(RELIABLE, 1, 7);
  module._flush_packets();
  await settle();
  assert.deepEqual(session.datagramsOut.written, [Uint8Array.from([STATE, ...Array(1023).fill(5)])]);
  assert.deepEqual(session.streamOut.written, [join(frame(MESSAGES, 1024, 6), frame(RELIABLE, 1, 7))]);
});

scenario("datagrams do not pile up behind a stall", async ({ module, open }) => {
  const session = await open("webtransport://game.test:2/");
  session.datagramsOut.stalled = true;
  for (let i = 0; i < 100; ++i) module._send_packet(STATE, 10, i);
  session.datagramsOut.resume();
  await settle();
  assert.equal(session.datagramsOut.written.length, 17);
});

scenario("frames may arrive in any pieces, and senseless datagrams are ignored", async ({ open, events }) => {
  const session = await open("webtransport://game.test:2/");
  for (const byte of frame(RELIABLE, 5, 1)) session.streamIn.push(Uint8Array.of(byte));
  session.streamIn.push(join(...Array(40).fill(frame(RELIABLE, 1000, 2))));
  for (const bytes of [[], [RELIABLE, 1], [CLOSE, 1], [200], Array(1221).fill(1), Array(70000).fill(1), [STATE, 9]]) {
    session.datagramsIn.push(Uint8Array.from(bytes));
  }
  assert.deepEqual(await events(), ["packet 0 5 1", ...Array(40).fill("packet 0 1000 2"), "packet 1 1 9"]);
});

scenario("while nobody polls, only the newest unreliable packets are kept", async ({ open, events }) => {
  const socket = await open("ws://game.test:1/");
  socket.deliver(frame(RELIABLE, 1, 1));
  for (let size = 1; size <= 1000; ++size) socket.deliver(frame(STATE, size));
  const newest = Array.from({ length: 512 }, (_, i) => `packet 1 ${489 + i} 0`);
  assert.deepEqual(await events(), ["packet 0 1 1", ...newest]);
});

scenario("a flood of reliable packets, even of empty ones, interrupts the link", async ({ open, events }) => {
  const socket = await open("ws://game.test:1/");
  for (let i = 0; i < 40; ++i) socket.deliver(new Uint8Array(16384));
  assert(socket.closed);
  const all = await events();
  assert.equal(all.length, (8 << 20) / 64 + 1);
  assert.match(all.at(-1), /^closed 16 too much arrived/);
});

for (const [what, message] of Object.entries({
  "text": "hello",
  "a message over 16 KiB": new Uint8Array(16386),
  "a frame that is too long": frame(STATE, 1220),
  "a part of a frame": frame(STATE, 10).slice(0, 5),
  "a close of the wrong size": frame(CLOSE, 3),
})) {
  scenario(`${what} ends the link as a bad packet`, async ({ open, events }) => {
    const socket = await open("ws://game.test:1/");
    socket.deliver(message);
    socket.deliver(frame(RELIABLE, 1));
    assert.match((await events()).join("|"), /^closed 14 the server sent [^|]*$/);
    assert(socket.closed);
  });
}

scenario("the server's code follows its last packets, even if it closes at once", async ({ network, dial, events }) => {
  await dial("ws://game.test:1/");
  const [socket] = network.sockets;
  socket.accept();
  socket.deliver(join(frame(RELIABLE, 1, 4), Uint8Array.of(0xc0, 2, 0, 8)));
  socket.onclose();
  assert.deepEqual(await events(), ["opened ws://game.test:1/", "packet 0 1 4", "closed 8 "]);
});

scenario("a stream that ends without a code is an interruption", async ({ open, events }) => {
  const session = await open("webtransport://game.test:2/");
  session.streamIn.end();
  assert.deepEqual(await events(), ["closed 16 "]);
  assert(session.aborted);
});

scenario("a close sends what waits, and gives up on a silent server", async ({ module, open, events, wait }) => {
  const session = await open("webtransport://game.test:2/");
  module._send_packet(RELIABLE, 1, 3);
  module._close_link(13);
  session.streamIn.push(frame(RELIABLE, 1));
  await wait(1);
  assert.deepEqual(join(...session.streamOut.written), join(frame(RELIABLE, 1, 3), Uint8Array.of(0xc0, 2, 0, 13)));
  assert(session.streamOut.closed && !session.aborted && module._closing());
  await wait(1);
  assert(session.aborted && !module._closing());
  assert.deepEqual(await events(), []);
});

scenario("a transport that is destroyed stops connecting", async ({ network, module, dial, offer, wait }) => {
  offer("ab");
  await dial("http://game.test:1/");
  module._destroy();
  await wait(3);
  assert(network.sessions[0].aborted);
  assert.deepEqual([network.sockets.length, network.requests.length], [0, 1]);
});

scenario("each attempt at an http address fetches fresh hashes", async ({ network, dial, offer, events }) => {
  for (const byte of [0xab, 0xcd]) {
    offer(byte.toString(16));
    await dial("http://[::1]:1/room");
    const session = network.sessions.at(-1);
    assert.equal(network.requests.at(-1), "http://[::1]:1/.well-known/replicate");
    assert.equal(session.url, "https://[::1]:2/room");
    const value = new Uint8Array(32).fill(byte);
    assert.deepEqual(session.options, { serverCertificateHashes: [{ algorithm: "sha-256", value }] });
    session.accept();
    assert.deepEqual(await events(), ["opened webtransport://[::1]:2/room"]);
  }
});

scenario("a WebTransport that never answers is waited for once", async ({ network, dial, offer, wait, events }) => {
  offer("ab");
  await dial("https://game.test:1/");
  await wait(1.9);
  assert.equal(network.sockets.length, 0);
  await wait(0.1);
  network.sessions[0].accept();
  network.sockets[0].accept();
  assert.deepEqual(await events(), ["opened wss://game.test:1/"]);
  await dial("https://game.test:1/");
  await dial("https://game.test:1/");
  assert.deepEqual([network.sessions.length, network.sockets.length], [1, 3]);
});

scenario("a WebTransport that has worked takes turns with WebSocket", async ({ network, dial, offer }) => {
  offer("ab");
  await dial("http://game.test:1/");
  network.sessions[0].accept();
  await settle();
  const tried = [];
  for (let attempt = 0; attempt < 4; ++attempt) {
    await dial("http://game.test:1/");
    tried.push(`${network.sessions.length} ${network.sockets.length}`);
  }
  assert.deepEqual(tried, ["2 0", "2 1", "3 1", "3 2"]);
});

const endless = () => new Response(new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(1000)) }));
for (const [what, answer] of Object.entries({
  "offers nothing": () => Response.json({}),
  "is not JSON": () => new Response("<html>"),
  "has a port that is text": () => Response.json({ webtransport: { port: "2@other.test", certificateHashes: [] } }),
  "has a bad hash": () => Response.json({ webtransport: { port: 2, certificateHashes: ["xy"] } }),
  "has no body": () => new Response(null, { status: 204 }),
  "is a proxy's ban on such paths": () => new Response("<html>", { status: 403 }),
  "never ends": endless,
  "never comes": () => new Promise(() => {}),
})) {
  scenario(`a discovery whose answer ${what} leads to WebSocket`, async ({ network, dial, wait }) => {
    network.answer = answer;
    await dial("http://game.test:1/");
    if (what === "never comes") await wait(2);
    assert.deepEqual([network.sessions.length, network.sockets.length], [0, 1]);
  });
}

for (const [address, origin, answer, expected] of [
  ["ws://game.test:1/", "http://a.test", undefined, /^closed 4 .*game.test:1.: .*closed or cannot be reached, .*TLS/],
  ["https://game.test:1/", "https://a.test", undefined, /^closed 4 .*closed.*no TLS.*certificate is not trusted/],
  ["http://game.test:1/", "https://a.test", undefined, /^closed 1 .*mixed content/],
  ["ws://localhost:1/", "https://a.test", undefined, /^closed 4 .*the port is closed/],
  ["ws://game.test:1/", "http://a.test", () => new Response("no\u001b", { status: 403 }), /^closed 9 .*page: no\?$/],
  ["http://game.test:1/", "http://a.test", () => new Response("no", { status: 403 }), /^closed 9 .*page: no$/],
  ["ws://game.test:1/", "http://a.test", () => new Response("", { status: 502 }), /^closed 4 .*HTTP status 502$/],
]) {
  scenario(`from ${origin}, ${address} fails with ${expected}`, async ({ network, dial, events, pretend }) => {
    pretend("origin", origin);
    network.answer = answer ?? network.answer;
    await dial(address);
    network.sockets[0].refuse();
    assert.match((await events()).join("|"), expected);
  });
}

scenario(
  "what the platform lacks is named",
  async ({ dial, events, pretend }) => {
    await dial("ws://game.test:1/");
    assert.match((await events())[0], /^closed 1 WebSocket is not available/);
    pretend("isSecureContext", false);
    await dial("webtransport://game.test:2/");
    assert.match((await events())[0], /^closed 1 WebTransport needs a secure page/);
  },
  { WebSocket: null, WebTransport: null },
);
