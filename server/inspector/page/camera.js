// The map's camera. map.js pans and zooms it, and paint.js draws through it.
/** Converts between the world, in which y points up, and CSS pixels of the canvas. */
export class Camera {
  x = 0;
  y = 0;
  /** How many pixels one unit of the world takes. */
  scale = 4;
  width = 1;
  height = 1;

  /** @param {number} x */
  screenX = (x) => (x - this.x) * this.scale + this.width / 2;
  /** @param {number} y */
  screenY = (y) => (this.y - y) * this.scale + this.height / 2;
  /** @param {number} x */
  worldX = (x) => (x - this.width / 2) / this.scale + this.x;
  /** @param {number} y */
  worldY = (y) => this.y - (y - this.height / 2) / this.scale;

  /**
   * The part of the world that is in sight: left, bottom, right and top.
   * @param {number} margin In pixels.
   */
  box(margin = 0) {
    const { worldX, worldY, width, height } = this;
    return [worldX(-margin), worldY(height + margin), worldX(width + margin), worldY(-margin)];
  }

  /**
   * @param {number} right In pixels.
   * @param {number} down
   */
  drag(right, down) {
    this.x -= right / this.scale;
    this.y += down / this.scale;
  }

  /**
   * Zooms so that what is under the given pixel stays there.
   * @param {number} factor
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const [worldX, worldY] = [this.worldX(x), this.worldY(y)];
    this.scale = Math.min(1e5, Math.max(1e-9, this.scale * factor));
    this.drag(x - this.screenX(worldX), y - this.screenY(worldY));
  }

  /** @param {number[]} box */
  frame([left, bottom, right, top]) {
    const scale = 0.88 * Math.min(this.width / (right - left), this.height / (top - bottom));
    if (Number.isFinite(scale)) this.zoom(scale / this.scale);
    this.x = (left + right) / 2;
    this.y = (bottom + top) / 2;
  }
}
