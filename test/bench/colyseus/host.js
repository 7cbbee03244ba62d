// The Colyseus reference's schema and host. main.js runs one tick of the host for each tick of the trace.
import { Encoder, StateView, schema, t } from "@colyseus/schema";

import { Grid } from "./grid.js";
import { BODY } from "./trace.js";

/**
 * The schema, with the narrowest integers that hold this world.
 * @param {number} side
 */
export function defineTypes(side) {
  const coordinate = side < 2 ** 16 ? t.uint16 : t.uint32;
  const Thing = schema(
    { x: coordinate(), y: coordinate(), z: t.uint16(), yaw: t.uint16(), health: t.uint8(), state: t.uint8() },
    "Thing",
  );
  return { Thing, State: schema({ things: t.map(Thing).view() }, "State") };
}

/** @typedef {ReturnType<typeof defineTypes>} Types */

/** What a Colyseus room does each tick, without its sockets: one StateView for each client, fed from a grid. */
export class Host {
  #tick = 0;
  #spawned = 0;
  #mark = 0;

  /**
   * @param {Types} types
   * @param {import("./trace.js").Scene} scene
   * @param {Int32Array} bodies
   */
  constructor(types, scene, bodies) {
    // Room for every client's first download, so that the buffer never grows while it is timed.
    Encoder.BUFFER_SIZE = 64 * 1024 * 1024;
    this.types = types;
    this.state = new types.State();
    this.encoder = new Encoder(this.state);
    this.grid = new Grid(scene);
    /** @type {InstanceType<Types["Thing"]>[]} */
    this.things = [];
    /** @type {string[]} */
    this.keys = [];
    this.born = new Int32Array(scene.objects);
    this.marks = new Int32Array(scene.objects);
    /** @type {{view: StateView, visible: number[]}[]} */
    this.clients = Array.from({ length: scene.clients }, () => ({ view: new StateView(), visible: [] }));
    for (let i = 0; i < scene.objects; i++) this.#spawn(i, bodies.subarray(i * BODY, (i + 1) * BODY));
    this.encoder.discardChanges();
  }

  /** @param {import("./trace.js").Tick} tick */
  write({ replaced, moves, hurt }) {
    this.#tick++;
    for (let i = 0; i < replaced.length; i += 1 + BODY) {
      this.state.things.delete(this.keys[replaced[i]]);
      this.#spawn(replaced[i], replaced.subarray(i + 1, i + 1 + BODY));
    }
    for (let i = 0; i < moves.length / 3; i++) {
      const thing = this.things[i];
      thing.x = moves[i * 3];
      thing.y = moves[i * 3 + 1];
      thing.yaw = moves[i * 3 + 2];
      this.grid.put(i, moves[i * 3], moves[i * 3 + 1]);
    }
    for (let i = 0; i < hurt.length; i += 2) this.things[hurt[i]].health = hurt[i + 1];
  }

  /** @param {(client: number, packet: Uint8Array) => void} send */
  flush(send) {
    for (let i = 0; i < this.clients.length; i++) this.#look(i);
    const cursor = { offset: 0 };
    this.encoder.encode(cursor);
    const shared = cursor.offset;
    for (let i = 0; i < this.clients.length; i++) {
      cursor.offset = shared;
      send(i, this.encoder.encodeView(this.clients[i].view, shared, cursor));
    }
    this.encoder.discardChanges();
  }

  /**
   * @param {number} index
   * @param {Int32Array} body
   */
  #spawn(index, [x, y, z, yaw, health, state]) {
    this.things[index] = new this.types.Thing({ x, y, z, yaw, health, state });
    this.keys[index] = (this.#spawned++).toString(36);
    this.born[index] = this.#tick;
    this.state.things.set(this.keys[index], this.things[index]);
    this.grid.put(index, x, y);
  }

  /**
   * Adding an object that is in view already would resend it, so the view is told only of differences.
   * @param {number} avatar
   */
  #look(avatar) {
    const { marks, born, things } = this;
    const client = this.clients[avatar];
    const before = ++this.#mark;
    const now = ++this.#mark;
    // What was replaced in this tick left the view when it was deleted.
    for (const index of client.visible) if (born[index] !== this.#tick) marks[index] = before;
    const visible = this.grid.around(avatar);
    for (const index of visible) {
      if (marks[index] !== before) client.view.add(things[index]);
      marks[index] = now;
    }
    for (const index of client.visible) if (marks[index] === before) client.view.remove(things[index]);
    client.visible = visible;
  }
}
