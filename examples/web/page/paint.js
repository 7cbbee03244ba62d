// The shapes that everything is drawn from. Each is painted once into a small canvas, because copying that is far
// quicker than a gradient or a shadow.
/** @import { Vec2 } from "./comets.net.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

export const TURN = 2 * Math.PI;
export const GOLD = 44;

/** @param {number} hue @param {number} light A percentage. @param {number} alpha */
export const colour = (hue, light = 62, alpha = 1) => `hsl(${hue} 100% ${light}% / ${alpha})`;

/** @param {number} least @param {number} most */
export const random = (least, most) => least + Math.random() * (most - least);

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/**
 * The picture of that name. `paint` makes it on first use, within the square from -1 to 1.
 * @param {string} name @param {number} pixels @param {(pen: Pen) => void} paint
 */
export function sprite(name, pixels, paint) {
  let canvas = sprites.get(name);
  if (!canvas) {
    canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
    const pen = /** @type {Pen} */ (canvas.getContext("2d"));
    pen.setTransform(pixels / 2, 0, 0, pixels / 2, pixels / 2, pixels / 2);
    paint(pen);
    sprites.set(name, canvas);
  }
  return canvas;
}

/** @param {Pen} pen @param {CanvasImageSource} picture @param {Vec2} at @param {number} radius @param {number} alpha */
export function stamp(pen, picture, at, radius, alpha = 1) {
  pen.globalAlpha = alpha;
  pen.drawImage(picture, at.x - radius, at.y - radius, 2 * radius, 2 * radius);
  pen.globalAlpha = 1;
}

/** A soft ball of light. @param {number} hue */
export const glow = (hue) =>
  sprite(`glow ${hue}`, 128, (pen) => {
    const fade = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
    for (let out = 0; out <= 1; out += 0.125) fade.addColorStop(out, colour(hue, 68 - 20 * out, (1 - out) ** 2.6));
    pen.fillStyle = fade;
    pen.fillRect(-1, -1, 2, 2);
  });

/** A star with four points, in its own glow. @param {number} hue */
export const sparkle = (hue) =>
  sprite(`sparkle ${hue}`, 128, (pen) => {
    stamp(pen, glow(hue), { x: 0, y: 0 }, 1, 0.9);
    pen.moveTo(0.56, 0);
    for (let point = 1; point <= 4; ++point) {
      pen.rotate(TURN / 4);
      pen.quadraticCurveTo(0.07, -0.07, 0.56, 0);
    }
    const core = pen.createRadialGradient(0, 0, 0, 0, 0, 0.3);
    core.addColorStop(0, colour(hue, 92));
    core.addColorStop(1, colour(hue, 58));
    pen.fillStyle = core;
    pen.fill();
  });

/**
 * Fills a circle that covers what is behind it. All else adds its light.
 * @param {Pen} pen @param {Vec2} at @param {number} radius @param {string | CanvasGradient} style
 */
export function disc(pen, at, radius, style) {
  pen.beginPath();
  pen.arc(at.x, at.y, radius, 0, TURN);
  Object.assign(pen, { globalCompositeOperation: "source-over", fillStyle: style });
  pen.fill();
  pen.globalCompositeOperation = "lighter";
}

/** @param {Pen} pen @param {Vec2} at @param {number} radius @param {number} width @param {string} style */
export function ring(pen, at, radius, width, style) {
  pen.beginPath();
  pen.arc(at.x, at.y, radius, 0, TURN);
  pen.lineWidth = width;
  pen.strokeStyle = style;
  pen.stroke();
}

/**
 * Writes centred text of a height in the world's units. Browsers hint a tiny font badly, so it scales a large one down.
 * @param {Pen} pen @param {string} text @param {Vec2} at @param {number} height @param {string} style
 */
export function label(pen, text, at, height, style) {
  pen.save();
  pen.globalCompositeOperation = "source-over";
  pen.transform(height / 32, 0, 0, height / 32, at.x, at.y);
  Object.assign(pen, { font: "700 32px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(pen, { fillStyle: style, strokeStyle: "#08061899", lineWidth: 6, lineJoin: "round" });
  pen.strokeText(text, 0, 0);
  pen.fillText(text, 0, 0);
  pen.restore();
}
