// A client's way to its host: the address, the keys that it trusts, and the simulated network on top of the real one.
import { checkOptions, inRange } from "./arguments.js";
import { Callbacks } from "./callbacks.js";
import type { Stats } from "./client.js";
import { enums } from "./enums.js";
import type { Pointer } from "./exports.js";
import type { Module } from "./module.js";
import type { Conditions, ConnectOptions } from "./options.js";
import { structs } from "./structs.js";
import { LONGEST_SPAN, toNanoseconds } from "./time.js";

const CONDITION_CHECKS = {
  latency: inRange(0, LONGEST_SPAN),
  jitter: inRange(0, LONGEST_SPAN),
  loss: inRange(0, 1),
  duplicates: inRange(0, 1),
  bandwidth: inRange(1, Infinity),
};

const wakes = new Callbacks("vi");

/** Lends the rep_encryption that pins a key, or that pins none. Throws if the text holds no public key. */
function withEncryption<Result>(module: Module, key: string | undefined, use: (options: Pointer) => Result): Result {
  return module.withStruct(structs.rep_encryption, (options) =>
    module.withBytes(structs.rep_public_key.sizeof, (parsed) => {
      if (key !== undefined) {
        module.check(module.withText(key, (text) => module._rep_public_key_parse(text, parsed)));
        module.view.setUint32(options + structs.rep_encryption.server_key, parsed, true);
      }
      return use(options);
    }),
  );
}

function createContext(module: Module, hashes: readonly string[]): Pointer {
  const at = structs.rep_web_config;
  const { sizeof } = structs.rep_text;
  return module.withBytes(sizeof * hashes.length, (list) => {
    // Each text is lent for as long as the rest are, and the context is made when all of them are in the list.
    const lendFrom = (index: number): Pointer => {
      const hash = hashes[index];
      if (hash !== undefined) {
        return module.withText(hash, (text) => {
          module.bytes.copyWithin(list + sizeof * index, text, text + sizeof);
          return lendFrom(index + 1);
        });
      }
      return module.withStruct(at, (config) => {
        module.view.setUint32(config + at.certificate_hashes, list, true);
        module.view.setUint32(config + at.certificate_hash_count, hashes.length, true);
        return module._rep_web_context_create(config);
      });
    };
    return lendFrom(0);
  });
}

export class Link {
  /** What to connect to. */
  readonly endpoint: Pointer;
  readonly #module: Module;
  readonly #context: Pointer;
  /** It is 0 once the link is freed. */
  #simulator: Pointer;
  #wakeUser = 0;

  constructor(module: Module, address: string, options: ConnectOptions<unknown>) {
    this.#module = module;
    const [context, target] = withEncryption(module, options.serverKey, (encryption) => {
      const made = createContext(module, options.certificateHashes ?? []);
      return [made, module.withText(address, (text) => module._rep_web(text, encryption, made))];
    });
    this.#context = context;
    // The simulator adds no delay while it is perfect. It is always there so that it can be switched on during play.
    this.#simulator = module._rep_simulator_create(BigInt(Math.floor(Math.random() * 2 ** 53)));
    this.endpoint = module._rep_simulator_endpoint(this.#simulator, target);
    module._rep_endpoint_free(target);
  }

  /** Has `wake` called whenever the network has news. */
  onWake(wake: () => void): void {
    const { entry, user } = wakes.add(this.#module, wake);
    this.#wakeUser = user;
    this.#module._rep_web_context_set_wake(this.#context, entry, user);
  }

  transport(): Stats["transport"] {
    const module = this.#module;
    const url = module.withBytes(structs.rep_text.sizeof, (text) => {
      module._rep_web_context_url(text, this.#context);
      return module.repText(text);
    });
    return url.startsWith("webtransport:") ? "webtransport" : "websocket";
  }

  simulate(given: Conditions): void {
    const module = this.#module;
    const { latency, jitter, loss, duplicates, bandwidth } = checkOptions(given, "the conditions", CONDITION_CHECKS);
    if (!this.#simulator) return;
    const at = structs.rep_conditions;
    module.withStruct(at, (conditions) => {
      const { view } = module;
      view.setBigInt64(conditions + at.latency, toNanoseconds(latency), true);
      view.setBigInt64(conditions + at.jitter, toNanoseconds(jitter), true);
      view.setFloat64(conditions + at.loss, loss ?? 0, true);
      view.setFloat64(conditions + at.duplicates, duplicates ?? 0, true);
      view.setBigUint64(conditions + at.bandwidth, BigInt(Math.floor(Math.min(bandwidth ?? 0, 2 ** 53))), true);
      for (const direction of enums.REP_DIRECTION.keys()) {
        module._rep_simulator_set_conditions(this.#simulator, direction, conditions);
      }
    });
  }

  /** Call this once. */
  free(): void {
    const module = this.#module;
    wakes.delete(this.#wakeUser);
    module._rep_endpoint_free(this.endpoint);
    module._rep_simulator_destroy(this.#simulator);
    module._rep_web_context_free(this.#context);
    this.#simulator = 0;
  }
}
