import { element } from "../common/dom.js";

/** Keys by their place on the keyboard, so that any layout works. */
const KEYS = {
  ahead: ["KeyW", "ArrowUp"],
  back: ["KeyS", "ArrowDown"],
  left: ["KeyA"],
  right: ["KeyD"],
  turnLeft: ["ArrowLeft"],
  turnRight: ["ArrowRight"],
  up: ["KeyE", "PageUp"],
  down: ["KeyQ", "PageDown"],
};

/**
 * Whether a key is meant for the walkthrough, and not for the browser, the help or a focused control.
 * @param {KeyboardEvent} event
 */
export function isForViewer(event) {
  const inControl = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return false;
  return !(inControl && /^(Arrow|Page)/.test(event.code));
}

/**
 * Watches the keys and the on-screen stick. Returns a function that tells where the user wants to go.
 * @param {() => void} onChange
 * @returns {() => import("./motion.js").Intent}
 */
export function watchSteering(onChange) {
  /** @type {Set<string>} */
  const held = new Set();
  let fast = false;
  addEventListener("keydown", (event) => {
    fast = event.shiftKey;
    if (!isForViewer(event) || !Object.values(KEYS).flat().includes(event.code)) return;
    event.preventDefault();
    held.add(event.code);
    onChange();
  });
  addEventListener("keyup", (event) => {
    fast = event.shiftKey;
    held.delete(event.code);
  });
  addEventListener("blur", () => held.clear());

  const tilt = watchStick(onChange);
  const pressed = (/** @type {string[]} */ codes) => Number(codes.some((code) => held.has(code)));
  return () => ({
    right: pressed(KEYS.right) - pressed(KEYS.left) + tilt.x,
    up: pressed(KEYS.up) - pressed(KEYS.down),
    ahead: pressed(KEYS.ahead) - pressed(KEYS.back) - tilt.y,
    turn: pressed(KEYS.turnRight) - pressed(KEYS.turnLeft),
    fast,
  });
}

/** @param {() => void} onChange */
function watchStick(onChange) {
  const stick = element("stick");
  const tilt = { x: 0, y: 0 };
  /** @type {(x: number, y: number) => void} */
  const lean = (x, y) => {
    const excess = Math.max(Math.hypot(x, y), 1);
    [tilt.x, tilt.y] = [x / excess, y / excess];
    stick.style.setProperty("--x", String(tilt.x));
    stick.style.setProperty("--y", String(tilt.y));
    onChange();
  };
  const follow = (/** @type {PointerEvent} */ event) => {
    const { left, top, width } = stick.getBoundingClientRect();
    lean((2 * (event.clientX - left)) / width - 1, (2 * (event.clientY - top)) / width - 1);
  };
  stick.addEventListener("pointerdown", (event) => {
    stick.setPointerCapture(event.pointerId);
    follow(event);
  });
  stick.addEventListener("pointermove", (event) => stick.hasPointerCapture(event.pointerId) && follow(event));
  stick.addEventListener("lostpointercapture", () => lean(0, 0));
  return tilt;
}
