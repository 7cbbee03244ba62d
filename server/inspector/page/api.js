// Makes the page's requests to the server's API, and runs the loops in which the panels poll it.
import { state } from "./state.js";

const PATIENCE_MS = 8000;
/** Giving up on a control, such as a kick, does not undo it and loses its answer. So the page waits longer for one. */
const CONTROL_PATIENCE_MS = 30_000;
const TOKEN_KEY = "replicate-token";

/** @typedef {Record<string, string | number | null>} Query A parameter that is null is left out. */

export class Failure extends Error {
  /**
   * @param {number} status 0 if nothing answered.
   * @param {string} message
   * @param {{refused?: boolean, timedOut?: boolean}} details
   */
  constructor(status, message, { refused = false, timedOut = false } = {}) {
    super(message);
    this.status = status;
    /** Whether it is certain that the request was not carried out, and never will be. */
    this.refused = refused;
    this.timedOut = timedOut;
  }
}

/**
 * @param {unknown} error
 * @returns {error is Failure}
 */
export const isNotFound = (error) => error instanceof Failure && error.status === 404;

export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) !== null;

/**
 * Stores the token. A character that a header cannot carry becomes "?", so that the server refuses it and not fetch.
 * @param {string} token
 */
export const setToken = (token) => sessionStorage.setItem(TOKEN_KEY, token.trim().replace(/[^ -~]/g, "?"));

/**
 * @param {Response} response
 * @param {ArrayBuffer} body
 */
function failureOf({ status, headers }, body) {
  // The server invites a retry only of a request that it has withdrawn. A proxy's 502 or 504 says nothing of its fate.
  const refused = status < 500 || (status === 503 && headers.has("Retry-After"));
  const plain = headers.get("Content-Type")?.startsWith("text/plain");
  return new Failure(status, (plain && new TextDecoder().decode(body).trim()) || `error ${status}`, { refused });
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Query} query
 */
async function send(method, path, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null);
  const search = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  const headers = new Headers({ "X-Replicate": "1" });
  if (hasToken()) headers.set("Authorization", `Bearer ${sessionStorage.getItem(TOKEN_KEY)}`);
  const signal = AbortSignal.timeout(method === "GET" ? PATIENCE_MS : CONTROL_PATIENCE_MS);
  let response, body;
  try {
    response = await fetch(`api/${path}${search && "?"}${search}`, { method, headers, signal, cache: "no-store" });
    body = await response.arrayBuffer();
  } catch {
    throw new Failure(0, "the server does not answer", { timedOut: signal.aborted });
  }
  if (response.ok) return body;
  throw failureOf(response, body);
}

/**
 * A reviver for JSON.parse. It makes a BigInt of an integer too large for a number, if the browser gives the source.
 * @param {string} _key
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
function keepExact(_key, value, context) {
  const inexact = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return inexact && context?.source && /^-?\d+$/.test(context.source) ? BigInt(context.source) : value;
}

/** @param {ArrayBuffer} body */
function parse(body) {
  const text = new TextDecoder().decode(body);
  return JSON.parse(text, /[:,[]-?\d{16}/.test(text) ? keepExact : undefined);
}

/**
 * `getBytes` and `get` ask about the run of the server that the page shows, unless the query sets `run` itself. The
 * server refuses a request for any run but its own, so no panel is given data from after a restart.
 * @type {(path: string, query?: Query) => Promise<ArrayBuffer>}
 */
export const getBytes = (path, query = {}) => send("GET", path, { run: state.run, ...query });
/** @type {(path: string, query?: Query) => Promise<any>} */
export const get = async (path, query = {}) => parse(await getBytes(path, query));
/** @type {(path: string, query: Query & {run: string}) => Promise<any>} */
export const post = async (path, query) => parse(await send("POST", path, query));

/**
 * Runs `work` again and again, one at a time, while the page is visible. Only status.js reports a Failure.
 * @param {number} restMs The pause between runs, unless `work` returns a longer time.
 * @param {(current: () => boolean) => Promise<number | void>} work `current` turns false once its answer is outdated.
 * @param {() => boolean} wanted
 * @returns {() => void} Wakes the loop: the run under way is outdated, and the next starts without a pause.
 */
export function poll(restMs, work, wanted = () => state.up) {
  let wakings = 0;
  let endRest = () => {};
  (async () => {
    for (;;) {
      const began = wakings;
      let rest = restMs;
      try {
        if (!document.hidden && wanted()) rest = Math.max(rest, (await work(() => wakings === began)) ?? 0);
      } catch (error) {
        if (!(error instanceof Failure)) reportError(error);
      }
      if (wakings !== began) continue;
      await new Promise((resolve) => {
        endRest = () => resolve(null);
        setTimeout(endRest, rest);
      });
    }
  })();
  return () => {
    wakings += 1;
    endRest();
  };
}
