// Talking to the server.
import { state } from "./state.js";

const PATIENCE_MS = 8000;
const TOKEN_KEY = "replicate-token";

/** @typedef {Record<string, string | number | null>} Query Null is left out. */

export class Failure extends Error {
  /**
   * @param {number} status 0 if nothing answered.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {unknown} error
 * @returns {error is Failure}
 */
export const isNotFound = (error) => error instanceof Failure && error.status === 404;

export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) !== null;

/**
 * What a header cannot carry becomes a character that it can, so that the server is the one to refuse it.
 * @param {string} token
 */
export const setToken = (token) => sessionStorage.setItem(TOKEN_KEY, token.trim().replace(/[^ -~]/g, "?"));

/**
 * @param {string} method
 * @param {string} path
 * @param {Query} query
 */
async function send(method, path, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null);
  const search = given.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`).join("&");
  const headers = new Headers({ "X-Replicate": "1" });
  if (hasToken()) headers.set("Authorization", `Bearer ${sessionStorage.getItem(TOKEN_KEY)}`);
  let response, body;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    response = await fetch(`api/${path}${search && "?"}${search}`, { method, headers, signal, cache: "no-store" });
    body = await response.arrayBuffer();
  } catch {
    throw new Failure(0, "the server does not answer");
  }
  if (response.ok) return body;
  throw new Failure(response.status, new TextDecoder().decode(body).trim());
}

/**
 * An integer that a number cannot hold becomes a BigInt, in browsers that show a reviver the source.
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

/** @type {(path: string, query?: Query) => Promise<ArrayBuffer>} */
export const getBytes = (path, query = {}) => send("GET", path, query);
/** @type {(path: string, query?: Query) => Promise<any>} */
export const get = async (path, query = {}) => parse(await send("GET", path, query));
/** @type {(path: string, query?: Query) => Promise<any>} */
export const post = async (path, query = {}) => parse(await send("POST", path, query));

/**
 * Runs `work` again and again, one at a time, while the page is visible. A Failure is left to the status to report.
 * @param {number} restMs Between runs, unless `work` returns a longer time.
 * @param {(current: () => boolean) => Promise<number | void>} work `current` turns false if it is woken meanwhile.
 * @param {() => boolean} wanted
 * @returns {() => void} Has it run again at once.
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
