// Owns one rep_client, and speaks those of its calls that take or fill a struct.
import { checkOptions, inRange, isBoolean } from "./arguments.js";
import { Callbacks } from "./callbacks.js";
import type { Stats } from "./client.js";
import { enums } from "./enums.js";
import type { Pointer } from "./exports.js";
import type { Module } from "./module.js";
import type { Step } from "./notices.js";
import type { ConnectOptions, Smoothing } from "./options.js";
import { structs } from "./structs.js";
import { LONGEST_SPAN, toMilliseconds, toNanoseconds } from "./time.js";
import type { LoadedSchema } from "./values/tables.js";

const SMOOTHING_CHECKS = {
  prediction: isBoolean,
  interpolation: isBoolean,
  easeTime: inRange(0, LONGEST_SPAN),
  snapDistance: inRange(0, Infinity),
  logCorrections: isBoolean,
};

const logs = new Callbacks("viii");
/** For each schema, a client that never connects. It answers for those that have been freed, as they would have. */
const disconnectedClients = new WeakMap<LoadedSchema, Pointer>();

function logToConsole(level: (typeof enums.REP_LOG)[number], line: string): void {
  console[level === "warning" ? "warn" : level](`Replicate: ${line}`);
}

export class NativeClient {
  readonly module: Module;
  readonly schema: LoadedSchema;
  /** It is always a valid rep_client. */
  handle: Pointer;
  readonly #logUser: number;

  constructor(module: Module, schema: LoadedSchema, options: ConnectOptions<unknown>) {
    this.module = module;
    this.schema = schema;
    const { log = logToConsole, token = "", buildId = "" } = options;
    // The game's function runs after the library's call has returned, so it may throw or use the client.
    const { entry, user } = logs.add(module, (level = 0, line = 0) => {
      const text = module.cString(line);
      queueMicrotask(() => log(enums.REP_LOG[level] ?? "error", text));
    });
    this.#logUser = user;
    const at = structs.rep_client_config;
    this.handle = module.withText(buildId, (_, build) =>
      module.withStruct(at, (config) => {
        const { view } = module;
        view.setUint32(config + at.build_id, build, true);
        view.setBigInt64(config + at.connect_timeout, toNanoseconds(options.connectTimeout), true);
        view.setBigInt64(config + at.timeout, toNanoseconds(options.timeout), true);
        view.setBigInt64(config + at.resume_after, toNanoseconds(options.resumeAfter), true);
        view.setUint32(config + at.max_size, options.maxSize ?? 0, true);
        view.setUint32(config + at.max_objects, options.maxObjects ?? 0, true);
        view.setUint32(config + at.log + structs.rep_log.write, entry, true);
        view.setUint32(config + at.log + structs.rep_log.user, user, true);
        return module._rep_client_create(schema.handle, config);
      }),
    );
    module.withText(token, (text) => module._rep_client_set_token(this.handle, text));
  }

  /** Call this once. */
  free(): void {
    const { module, schema } = this;
    module._rep_client_destroy(this.handle);
    logs.delete(this.#logUser);
    this.handle = disconnectedClients.get(schema) ?? module._rep_client_create(schema.handle, 0);
    disconnectedClients.set(schema, this.handle);
  }

  /** Ends the step in progress, and returns the next if one is due. */
  nextStep(): Step | undefined {
    const { module } = this;
    const at = structs.rep_step;
    return module.withBytes(at.sizeof, (step) => {
      if (!module._rep_client_next_step(this.handle, step)) return undefined;
      const { view } = module;
      return {
        tick: Number(view.getBigUint64(step + at.tick, true)),
        dt: view.getFloat32(step + at.dt, true),
        replay: view.getUint8(step + at.replay) !== 0,
      };
    });
  }

  setSmoothing(given: Smoothing): void {
    const { module, handle } = this;
    const smoothing = checkOptions(given, "the smoothing settings", SMOOTHING_CHECKS);
    const { prediction = true, interpolation = true, easeTime, snapDistance = 0 } = smoothing;
    module._rep_client_set_smoothing(handle, Number(prediction), Number(interpolation));
    const at = structs.rep_correction_config;
    module.withStruct(at, (config) => {
      const { view } = module;
      // The C API takes 0 for its default, and one nanosecond is as good as none.
      view.setBigInt64(config + at.ease_time, easeTime === undefined ? 0n : toNanoseconds(easeTime) || 1n, true);
      view.setFloat32(config + at.snap_distance, snapDistance, true);
      view.setUint8(config + at.log, smoothing.logCorrections ? 1 : 0);
      module._rep_client_set_corrections(handle, config);
    });
  }

  stats(): Omit<Stats, "transport"> {
    const { module } = this;
    const at = structs.rep_client_stats;
    return module.withStruct(at, (stats) => {
      module._rep_client_get_stats(this.handle, stats);
      const { view } = module;
      const count = (offset: number): number => Number(view.getBigUint64(stats + offset, true));
      const span = (offset: number): number => toMilliseconds(view.getBigInt64(stats + offset, true));
      return {
        roundTrip: span(at.round_trip),
        loss: view.getFloat32(stats + at.loss, true),
        interpolationDelay: span(at.interpolation_delay),
        objects: view.getUint32(stats + at.objects, true),
        bytesIn: count(at.bytes_in),
        bytesOut: count(at.bytes_out),
        steps: count(at.steps),
        corrections: count(at.corrections),
        resumed: count(at.resumed),
      };
    });
  }
}
