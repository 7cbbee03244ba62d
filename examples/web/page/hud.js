// Fills in the HTML over the canvas: the clock, the scoreboard, the link's figures, and messages. A player's name is
// only ever set as text.
import { DASH_WAIT, NOVA_WAIT } from "./rules.js";
/** @import { Client, World } from "./network.js" */

/** @type {Record<string, string>} */
const REFUSALS = {
  NobodyNear: "Refused: no rival with stars is near",
  Recharging: "Refused: your nova is recharging",
  RoundOver: "Refused: the round is over",
  paused: "Refused: the game is paused",
};
const TRANSPORTS = { webtransport: "WebTransport", websocket: "WebSocket" };
const ROWS = 6;

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Leaves an unchanged text alone, which saves a layout. @param {Element} to @param {string} text */
function write(to, text) {
  if (to.textContent !== text) to.textContent = text;
}

export class Hud {
  /** @type {Map<bigint, HTMLElement>} */
  #rows = new Map();
  #sample = { time: -Infinity, bytesIn: 0, bytesOut: 0 };

  constructor() {
    element("retry").onclick = () => location.reload();
  }

  /** @param {(switches: {lag: boolean, loss: boolean}) => void} switched */
  start(switched) {
    document.body.dataset.state = "playing";
    const isOn = (/** @type {string} */ id) => element(id).getAttribute("aria-pressed") === "true";
    for (const id of ["lag", "loss"]) {
      element(id).onclick = () => {
        element(id).setAttribute("aria-pressed", String(!isOn(id)));
        switched({ lag: isOn("lag"), loss: isOn("loss") });
      };
    }
  }

  /** @param {World} world @param {Client["stats"]} stats @param {number} time In seconds. */
  show(world, stats, time) {
    const me = world.comets.get(world.me);
    element("dash").style.setProperty("--wait", String((me?.dashWait ?? 0) / DASH_WAIT));
    element("nova").style.setProperty("--wait", String((me?.novaWait ?? 0) / NOVA_WAIT));
    const ranking = [...world.comets].sort(([, a], [, b]) => b.score - a.score);
    this.#showScores(ranking, world.me);
    if (world.round && ranking.length > 0) this.#showRound(world.round, ranking, world.me);
    if (time - this.#sample.time >= 1) this.#showLink(stats, time);
  }

  /** @param {string} reason A refusal from the schema, or the status of a request that got no verdict. */
  showRefusal(reason) {
    write(element("refusal"), REFUSALS[reason] ?? "The request was lost");
    element("refusal").animate({ opacity: [1, 1, 1, 1, 0] }, 2200);
  }

  /** @param {boolean} reconnecting */
  showReconnecting(reconnecting) {
    document.body.dataset.state = reconnecting ? "reconnecting" : "playing";
  }

  /** @param {string} title @param {unknown} error */
  showError(title, error) {
    document.body.dataset.state = "failed";
    write(element("error-title"), title);
    write(element("error-text"), error instanceof Error ? error.message : String(error));
  }

  /** Each comet keeps its row, which slides to its rank. @param {Ranking} ranking @param {bigint} me */
  #showScores(ranking, me) {
    const myRank = ranking.findIndex(([id]) => id === me);
    const listed = ranking.filter(([id], rank) => id === me || rank < (myRank < ROWS ? ROWS : ROWS - 1));
    for (const [id, row] of this.#rows) {
      if (listed.some(([each]) => each === id)) continue;
      row.remove();
      this.#rows.delete(id);
    }
    listed.forEach(([id, { name, score, hue }], place) => {
      const row = this.#rows.get(id) ?? element("scores").appendChild(document.createElement("li"));
      if (!this.#rows.has(id)) row.append(document.createElement("bdi"), document.createElement("b"));
      this.#rows.set(id, row);
      row.classList.toggle("me", id === me);
      row.style.cssText = `--place: ${place}; --hue: ${hue}; --share: ${score / (ranking[0][1].score || 1)}`;
      write(row.children[0], name);
      write(row.children[1], String(score));
    });
  }

  /** @param {NonNullable<World["round"]>} round @param {Ranking} ranking @param {bigint} me */
  #showRound({ over, secondsLeft }, ranking, me) {
    const seconds = over ? 0 : secondsLeft;
    write(element("clock"), `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
    element("clock").classList.toggle("urgent", !over && seconds <= 10);
    element("result").hidden = !over;
    if (!over) return;
    const best = ranking[0][1];
    const mine = ranking.find(([id]) => id === me)?.[1].score ?? 0;
    const place = 1 + ranking.filter(([, { score }]) => score > mine).length;
    element("result").style.setProperty("--hue", String(best.hue));
    write(element("winner"), best.score === 0 ? "Nobody scored" : place === 1 ? "You win!" : `${best.name} wins`);
    write(element("placing"), `You scored ${mine}, and are number ${place} of ${ranking.length}`);
    write(element("next"), `Next round in ${secondsLeft}`);
  }

  /** @param {Client["stats"]} stats @param {number} time */
  #showLink({ transport, roundTrip, bytesIn, bytesOut, corrections }, time) {
    const rate = (/** @type {number} */ bytes) => `${(bytes / 1000 / (time - this.#sample.time)).toFixed(1)} kB/s`;
    write(element("transport"), TRANSPORTS[transport]);
    write(element("round-trip"), `${Math.round(roundTrip)} ms`);
    write(element("down"), rate(bytesIn - this.#sample.bytesIn));
    write(element("up"), rate(bytesOut - this.#sample.bytesOut));
    write(element("corrections"), String(corrections));
    this.#sample = { time, bytesIn, bytesOut };
  }
}

/** @typedef {[bigint, import("./comets.net.js").Comet][]} Ranking The comets, with the highest score first. */
