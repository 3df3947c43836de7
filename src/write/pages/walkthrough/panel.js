import { clamp, element, fillLegend, find, make, rounded, setPressed } from "../common/dom.js";
import { isForViewer } from "./steering.js";
import { MODES, MOST_STOPS, SHOWS } from "./view.js";

const LEGEND_TICKS = 5;
const NOTICE_MILLISECONDS = 4000;
const STOPS_PER_KEY = 0.5;

/**
 * @typedef {object} Commands
 * @property {() => void} redraw
 * @property {(mode: string) => void} setMode
 * @property {(camera: number) => void} visit
 * @property {() => void} saveScreenshot
 * @property {() => void} copyLink
 * @property {() => void} dismiss
 */

/**
 * Connects the buttons and their keys. Returns a function that brings them up to date with the view.
 * @param {import("./model.js").Model} model
 * @param {import("./view.js").View} view
 * @param {Commands} commands
 */
export function connectPanel(model, view, commands) {
  document.title = `${model.title} · Lambent`;
  element("title").textContent = model.title;
  const triangles = (model.indices.length / 3).toLocaleString("en");
  element("facts").textContent = `${triangles} triangles. Solved to a mean error of ${rounded(100 * model.error, 2)}%.`;

  const bookmarks = model.cameras.map((camera, k) => {
    const button = make("button", camera.name || `View ${k + 1}`);
    button.addEventListener("click", () => commands.visit(k));
    return button;
  });
  element("bookmarks").replaceChildren(...bookmarks);

  const slider = find("exposure", HTMLInputElement);
  [slider.min, slider.max] = [String(-MOST_STOPS), String(MOST_STOPS)];
  const expose = (/** @type {number} */ stops) =>
    (view.stops = Number(clamp(stops, -MOST_STOPS, MOST_STOPS).toFixed(1)));
  slider.addEventListener("input", () => {
    expose(slider.valueAsNumber);
    commands.redraw();
  });
  // After a drag, the arrow keys should walk again.
  slider.addEventListener("pointerup", () => slider.blur());

  /** @type {(choices: string[], current: string) => string} */
  const after = (choices, current) => choices[(choices.indexOf(current) + 1) % choices.length];
  /** @type {{button?: string, key?: string, act: () => unknown}[]} */
  const actions = [
    ...MODES.map((mode) => ({ button: mode, act: () => commands.setMode(mode) })),
    ...bookmarks.map((_, k) => ({ key: String(k + 1), act: () => commands.visit(k) })),
    { key: "m", act: () => commands.setMode(after(MODES, view.mode)) },
    { key: "-", act: () => expose(view.stops - STOPS_PER_KEY) },
    ...["+", "="].map((key) => ({ key, act: () => expose(view.stops + STOPS_PER_KEY) })),
    { button: "stops", key: "0", act: () => expose(0) },
    { button: "wireframe", key: "x", act: () => (view.wireframe = !view.wireframe) },
    { button: "false-colour", key: "f", act: () => (view.show = after(SHOWS, view.show)) },
    { button: "screenshot", key: "p", act: commands.saveScreenshot },
    { button: "link", key: "l", act: commands.copyLink },
    { button: "open-help", key: "?", act: () => find("help", HTMLDialogElement).showModal() },
    { key: "h", act: () => (view.controls = !view.controls) },
    { key: "escape", act: commands.dismiss },
  ];
  for (const { button, key, act } of actions) {
    const run = () => {
      act();
      commands.redraw();
    };
    if (button) element(button).addEventListener("click", run);
    if (key) addEventListener("keydown", (event) => event.key.toLowerCase() === key && isForViewer(event) && run());
  }

  let shown = "";
  return () => {
    const state = [view.mode, view.camera, view.stops, view.show, view.wireframe, view.controls].join();
    if (state === shown) return;
    shown = state;
    element("controls").hidden = !view.controls;
    element("stick").hidden = view.mode === "orbit";
    for (const mode of MODES) setPressed(element(mode), mode === view.mode);
    bookmarks.forEach((button, k) => setPressed(button, k === view.camera));
    setPressed(element("wireframe"), view.wireframe);
    setPressed(element("false-colour"), view.show !== "light");
    slider.valueAsNumber = view.stops;
    element("stops").textContent = `${view.stops < 0 ? "−" : "+"}${Math.abs(view.stops).toFixed(1)}`;
    showLegend(model, view);
  };
}

/**
 * @param {import("./model.js").Model} model
 * @param {import("./view.js").View} view
 */
function showLegend(model, view) {
  const legend = element("legend");
  legend.hidden = view.show === "light";
  if (legend.hidden) return;
  const [low, high] = model.ranges[view.show].map((value) => value / 2 ** view.stops);
  const ticks = Array.from({ length: LEGEND_TICKS }, (_, k) =>
    rounded(low * (high / low) ** (k / (LEGEND_TICKS - 1)), 2),
  );
  fillLegend(legend, view.show === "illuminance" ? "Illuminance, lx" : "Luminance, cd/m²", model.colour_scale, ticks);
}

/**
 * Shows a line of text for a moment.
 * @param {string} text
 */
export function notify(text) {
  const line = make("span", text);
  element("notice").replaceChildren(line);
  setTimeout(() => line.remove(), NOTICE_MILLISECONDS);
}
