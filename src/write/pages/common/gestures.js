const TAP_SLACK_PIXELS = 6;
const WHEEL_PIXELS_TO_DOUBLE = 500;
const PIXELS_PER_WHEEL_LINE = 33;

/**
 * Positions are in CSS pixels from the element's top left corner.
 * @typedef {object} Gestures
 * @property {(dx: number, dy: number, second: boolean) => void} drag `second`: two fingers, Shift or another button.
 * @property {(factor: number, x: number, y: number) => void} zoom By the wheel or a pinch. Above 1 is closer.
 * @property {(x: number, y: number) => void} [tap]
 * @property {(event: WheelEvent) => boolean} [takesWheel] Otherwise the wheel is left to scroll the page.
 */

/**
 * Turns mouse, pen and touch events into drags, zooms and taps.
 * @param {HTMLElement} target
 * @param {Gestures} gestures
 */
export function watchGestures(target, gestures) {
  /** @type {Map<number, [number, number]>} */
  const pointers = new Map();
  let travelled = 0;

  /** @type {(event: MouseEvent) => [number, number]} */
  const placeOf = (event) => {
    const box = target.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };

  target.addEventListener("pointerdown", (event) => {
    travelled = pointers.size > 0 || event.button > 0 ? Infinity : 0;
    pointers.set(event.pointerId, placeOf(event));
    target.setPointerCapture(event.pointerId);
  });
  target.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const [x, y] = placeOf(event);
    const [dx, dy] = [x - before[0], y - before[1]];
    travelled += Math.hypot(dx, dy);
    pointers.set(event.pointerId, [x, y]);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) return gestures.drag(dx, dy, event.shiftKey || event.buttons > 1);
    const spread = (/** @type {number[]} */ from) => Math.max(Math.hypot(from[0] - other[0], from[1] - other[1]), 1);
    gestures.drag(dx / 2, dy / 2, true);
    gestures.zoom(spread([x, y]) / spread(before), (x + other[0]) / 2, (y + other[1]) / 2);
  });
  target.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < TAP_SLACK_PIXELS) gestures.tap?.(...placeOf(event));
  });
  target.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  target.addEventListener(
    "wheel",
    (event) => {
      if (gestures.takesWheel?.(event) === false) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
      gestures.zoom(2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE), ...placeOf(event));
    },
    { passive: false },
  );
}
