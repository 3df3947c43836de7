import { element, rounded } from "../common/dom.js";

/**
 * What src/write/passes_report.cpp writes.
 * @typedef {{elements: number, vertices: number, t_vertices: number, rays: number, seconds: number, error: number,
 *   error_margin: number, blocks: Record<string, number>}} Figures
 * @typedef {{bounces: number, unshot: number, blocks: {shaded?: number}}} Bounce
 * @typedef {{label: string, polygons: Figures | null, passes: Figures[], bounces: Bounce[]}} Method
 * @typedef {{title: string, camera: string, width: number, height: number, error_scale_top: number,
 *   colour_scale: number[][], methods: Method[]}} Report
 *
 * @typedef {Figures & {name: string, fullName: string, method: number, isPass: boolean}} Stage
 */

/**
 * The input polygons and the passes of each method in turn.
 * @param {Report} report
 * @returns {Stage[]}
 */
export function stagesOf({ methods }) {
  return methods.flatMap(({ label, polygons, passes }, method) => {
    /** @type {(figures: Figures, name: string) => Stage} */
    const stage = (figures, name) => {
      const fullName = methods.length > 1 ? `${name} · ${label}` : name;
      return { ...figures, name, fullName, method, isPass: figures !== polygons };
    };
    const refined = passes.map((figures, k) => stage(figures, `Pass ${k}`));
    return polygons ? [stage(polygons, "Input polygons"), ...refined] : refined;
  });
}

/** @param {number} block */
export function pictureUrl(block) {
  const text = element(`block-${block}`).textContent ?? "";
  return `data:image/${text.startsWith("/9j/") ? "jpeg" : "png"};base64,${text}`;
}

/** @param {number} fraction */
export const percent = (fraction) => `${rounded(100 * fraction, 2)}%`;

/** @param {number} count */
export const counted = (count) => count.toLocaleString("en");

/** @param {number} count */
export const compact = (count) => count.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

const METHOD_COLOURS = ["#ffb84d", "#62b8ff", "#7ddc9a", "#f58fc0", "#b9a2ff", "#e6e0d2"];

/** @param {number} method */
export const methodColour = (method) => METHOD_COLOURS[method % METHOD_COLOURS.length];
