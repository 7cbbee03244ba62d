// Makes a client and waits for the host to let it in.
import { checkOptions, expect, inRange, isFunction, isString } from "./arguments.js";
import type { Client, Connect } from "./client.js";
import { Link } from "./link.js";
import { loadModule, type Platform } from "./loader.js";
import type { Module } from "./module.js";
import { NativeClient } from "./native_client.js";
import type { ConnectOptions } from "./options.js";
import { RunningClient } from "./running_client.js";
import type { Schema, TableMap } from "./schema.js";
import { LONGEST_SPAN } from "./time.js";
import { loadTables } from "./values/tables.js";

const MOST_HASHES = 64;
const isAddress = expect((value) => typeof value === "string" || value instanceof URL, "a string or a URL");
const OPTION_CHECKS = {
  // The hello's table checks it.
  hello: () => undefined,
  token: isString,
  serverKey: isString,
  buildId: isString,
  certificateHashes: expect(
    (value) => Array.isArray(value) && value.length <= MOST_HASHES && [...value].every((h) => typeof h === "string"),
    `an array of at most ${MOST_HASHES} strings`,
  ),
  connectTimeout: inRange(1, LONGEST_SPAN),
  timeout: inRange(1, LONGEST_SPAN),
  resumeAfter: inRange(1, LONGEST_SPAN),
  maxSize: inRange(1, 2 ** 32 - 1),
  maxObjects: inRange(1, 2 ** 32 - 1),
  signal: expect((value) => value instanceof AbortSignal, "an AbortSignal"),
  log: isFunction,
  wasmUrl: isAddress,
};

/** Waits for a promise, or else throws the signal's reason. */
function unlessAborted<Result>(promise: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort);
    if (signal.aborted) abort();
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

function start(module: Module, schema: Schema, address: string, options: ConnectOptions<unknown>): RunningClient {
  const tables = loadTables(module, schema);
  const open = (hello: number): RunningClient => {
    const link = new Link(module, address, options);
    const native = new NativeClient(module, tables, options);
    module._rep_client_connect(native.handle, link.endpoint, hello);
    return new RunningClient(native, link);
  };
  if (tables.hello) return tables.hello.lend(options.hello, open);
  if (options.hello !== undefined) throw new TypeError("the schema has no hello table, so there can be no hello");
  return open(0);
}

export function connectOn(platform: Platform): Connect {
  return async <T extends TableMap>(schema: Schema<T>, address: string | URL, given: ConnectOptions<unknown> = {}) => {
    isAddress(address, "the address");
    const options = checkOptions(given, "the options", OPTION_CHECKS);
    const module = await unlessAborted(loadModule(platform, options.wasmUrl), options.signal);
    const client = start(module, schema, String(address), options);
    try {
      await unlessAborted(RunningClient.joined(client), options.signal);
    } catch (error) {
      void client.close();
      throw error;
    }
    return client as unknown as Client<T>;
  };
}
