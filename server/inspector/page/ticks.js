// The graph of tick time by phase. It is redrawn whenever a new status arrives.
import { byId, byIdAs, child, freshContext, makeKey, setText } from "./dom.js";
import { percent, rough } from "./format.js";
import { state, watch } from "./state.js";

const COLOURS = ["#c39bff", "#55d6a0", "#e9a86b", "#6cb2ff"];
const COLUMNS = 300;

const canvas = byIdAs("ticks", HTMLCanvasElement);

/** @param {number[]} values */
const sum = (values) => values.reduce((a, b) => a + b, 0);

/**
 * Chooses the time at the graph's top: the period, halved while ticks are too flat to read, or doubled on overruns.
 * @param {number[]} totals
 * @param {number} period
 */
function ceiling(totals, period) {
  const usual = [...totals].sort((a, b) => a - b)[Math.floor(totals.length * 0.97)] || period;
  return period * 2 ** Math.max(-6, Math.ceil(Math.log2((usual * 1.1) / period)));
}

function draw() {
  if (!state.status) return;
  const { ticks, phases, period_ms: period } = state.status;
  const totals = ticks.map(sum);
  const top = ceiling(totals, period);
  const context = freshContext(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  const scale = (height - 16) / top;
  /** @param {number} index */
  const left = (index) => width * (1 - (ticks.length - index) / COLUMNS);

  // Each area reaches down to the floor, and the earlier phases are painted over it.
  for (let phase = phases.length - 1; phase >= 0; --phase) {
    context.beginPath();
    context.moveTo(left(0), height);
    ticks.forEach((tick, index) => {
      const y = height - Math.min(top, sum(tick.slice(0, phase + 1))) * scale;
      context.lineTo(left(index), y);
      context.lineTo(left(index + 1), y);
    });
    context.lineTo(width, height);
    context.fillStyle = COLOURS[phase % COLOURS.length];
    context.fill();
  }
  context.fillStyle = "#ff7b7b";
  totals.forEach((total, index) => total > period && context.fillRect(left(index) - 1, 14, 3, 4));

  const mark = Math.min(top, period);
  const y = Math.round(height - mark * scale);
  context.fillStyle = mark === period ? "#ff7b7b" : "#919cad";
  for (let x = 0; x < width; x += 6) context.fillRect(x, y, 3, 1);
  const fraction = `1/${Math.round(period / mark)} of the ${rough(period)} ms period`;
  const part = mark === period ? "the period (dashed)" : fraction;
  context.fillText(`${rough(mark)} ms, ${part}`, 0, 11);

  const mean = sum(totals) / totals.length;
  setText(byId("ticks-summary"), `${mean.toFixed(2)} ms · ${percent(mean / period)} busy`);
  byId("ticks-summary").className = mean > period * 0.8 ? "bad" : "";
  const legend = byId("phases");
  if (!legend.firstChild) legend.append(...phases.map((name, i) => makeKey(COLOURS[i % COLOURS.length], name)));
  phases.forEach((_, i) => setText(child(legend, i, 2), (sum(ticks.map((tick) => tick[i])) / ticks.length).toFixed(2)));
}

watch(["status"], draw);
new ResizeObserver(draw).observe(canvas);
