// Lets C call JavaScript. The module's table of functions gets one entry for each kind of callback, which all clients
// share. The callback's `user` argument says which client is meant.
import type { Pointer } from "./exports.js";
import type { Module } from "./module.js";

export class Callbacks {
  readonly #signature: string;
  readonly #targets = new Map<number, (...args: number[]) => void>();
  #entry: Pointer = 0;
  #lastUser = 0;

  /** The signature is in Emscripten's notation: "vi" returns nothing and takes one integer, which is `user`. */
  constructor(signature: string) {
    this.#signature = signature;
  }

  /** Returns the function pointer and the `user` to give to C. `target` must not throw. */
  add(module: Module, target: (...args: number[]) => void): { entry: Pointer; user: number } {
    this.#entry ||= module.addFunction((user = 0, ...args) => this.#targets.get(user)?.(...args), this.#signature);
    this.#targets.set(++this.#lastUser, target);
    return { entry: this.#entry, user: this.#lastUser };
  }

  delete(user: number): void {
    this.#targets.delete(user);
  }
}
