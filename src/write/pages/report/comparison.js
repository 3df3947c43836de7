import { clamp, element, rounded, setPressed } from "../common/dom.js";
import { watchGestures } from "../common/gestures.js";

const MOST_ZOOM = 32;
const WIPE_KEYS = new Map([
  ["ArrowLeft", -2],
  ["ArrowRight", 2],
  ["Home", -100],
  ["End", 100],
]);

/** Two panes under one zoom, with a wipe between them or side by side. */
export class Comparison {
  stage = element("stage");
  /** The percentage of the width that the left picture has. */
  wipe = 50;
  zoom = 1;
  /** The picture's top left corner, in widths and heights of a pane. */
  corner = [0, 0];
  split = false;

  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.stage.style.setProperty("--aspect", String(width / height));
    for (const pane of [element("left-pane"), element("right-pane")]) this.watchPane(pane);

    const handle = element("wipe");
    watchGestures(handle, { drag: (dx) => this.moveWipe(dx), zoom: () => {}, takesWheel: () => false });
    handle.addEventListener("keydown", (event) => {
      const step = WIPE_KEYS.get(event.key);
      if (step === undefined) return;
      event.preventDefault();
      this.moveWipe((step * this.stage.clientWidth) / 100);
    });
    element("zoom-in").addEventListener("click", () => this.zoomBy(2));
    element("zoom-out").addEventListener("click", () => this.zoomBy(1 / 2));
    element("zoom-reset").addEventListener("click", () => this.zoomBy(0));
    element("split").addEventListener("click", () => {
      this.split = !this.split;
      this.update();
    });
    this.update();
  }

  /** @param {HTMLElement} pane */
  watchPane(pane) {
    const shares = (/** @type {number[]} */ ...[x, y]) => [x / pane.clientWidth, y / pane.clientHeight];
    watchGestures(pane, {
      drag: (dx, dy, second) => {
        if (this.zoom === 1 && !second) return this.moveWipe(dx);
        this.corner = shares(dx, dy).map((share, axis) => this.corner[axis] + share);
        this.update();
      },
      zoom: (factor, x, y) => this.zoomBy(factor, shares(x, y)),
      takesWheel: (event) => event.ctrlKey || this.zoom > 1,
    });
    pane.addEventListener("dblclick", (event) => this.zoomBy(2, shares(event.offsetX, event.offsetY)));
  }

  /** @param {number} pixels */
  moveWipe(pixels) {
    this.wipe = clamp(this.wipe + (100 * pixels) / this.stage.clientWidth, 0, 100);
    this.update();
  }

  /**
   * @param {number} factor
   * @param {number[]} fixed The place in a pane that keeps showing the same point.
   */
  zoomBy(factor, fixed = [0.5, 0.5]) {
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    this.corner = fixed.map((share, axis) => share + ((this.corner[axis] - share) * zoom) / this.zoom);
    this.zoom = zoom;
    this.update();
  }

  update() {
    const { stage } = this;
    this.corner = this.corner.map((share) => clamp(share, 1 - this.zoom, 0));
    stage.style.setProperty("--wipe", `${this.wipe}%`);
    stage.style.setProperty(
      "--lens",
      `translate(${this.corner.map((share) => `${100 * share}%`)}) scale(${this.zoom})`,
    );
    stage.classList.toggle("split", this.split);
    stage.classList.toggle("zoomed", this.zoom > 1);
    element("wipe").setAttribute("aria-valuenow", String(Math.round(this.wipe)));
    element("zoom-reset").textContent = `${rounded(this.zoom, 2)}×`;
    setPressed(element("split"), this.split);
  }
}
