import { element, find, make, rounded } from "../common/dom.js";
import { plot } from "./plot.js";
import { compact, counted, methodColour, percent, pictureUrl } from "./stages.js";

/**
 * @typedef {import("./stages.js").Stage} Stage
 * @typedef {import("./stages.js").Method} Method
 */

/** @type {[string, (stage: Stage) => string][]} */
const COLUMNS = [
  ["Elements", (stage) => counted(stage.elements)],
  ["Error", (stage) => `${(100 * stage.error).toFixed(2)}% ± ${(100 * stage.error_margin).toFixed(2)}`],
  ["Seconds", (stage) => stage.seconds.toFixed(2)],
  ["Rays", (stage) => compact(stage.rays)],
  ["Vertices", (stage) => counted(stage.vertices)],
  ["T-vertices removed", (stage) => counted(stage.t_vertices)],
];
const ERROR_AXIS = { title: "Error", logarithmic: true, format: percent };

/**
 * @param {Method} method
 * @param {number} index
 */
function methodKey(method, index) {
  const swatch = make("i");
  swatch.style.background = methodColour(index);
  return make("span", swatch, method.label);
}

/**
 * @param {Method[]} methods
 * @param {Stage[]} stages
 * @param {(stage: Stage) => HTMLElement[]} buttonsFor
 */
export function showTable(methods, stages, buttonsFor) {
  const titles = ["Stage", ...COLUMNS.map(([title]) => title), "Show"];
  const table = make("table", make("thead", make("tr", ...titles.map((title) => make("th", title)))));
  methods.forEach((method, index) => {
    const body = table.createTBody();
    if (methods.length > 1) {
      const heading = make("th", methodKey(method, index));
      heading.colSpan = titles.length;
      body.append(make("tr", heading));
    }
    for (const stage of stages.filter((stage) => stage.method === index)) {
      const cells = COLUMNS.map(([, text]) => make("td", text(stage)));
      body.append(make("tr", make("th", stage.name), ...cells, make("td", ...buttonsFor(stage))));
    }
  });
  element("table").append(table);
}

/**
 * @param {Method[]} methods
 * @param {Stage[]} stages
 * @param {(stage: Stage) => void} pick
 */
export function showErrorPlots(methods, stages, pick) {
  const against = (/** @type {"elements" | "seconds"} */ measure) =>
    methods.map(({ label }, index) => ({
      label,
      colour: methodColour(index),
      points: stages
        .filter((stage) => stage.method === index && stage.isPass)
        .map((stage) => ({
          x: stage[measure],
          y: stage.error,
          label: `${stage.fullName}: ${percent(stage.error)} at ${rounded(stage[measure])} ${measure}`,
          pick: () => pick(stage),
        })),
    }));
  plot(
    element("by-elements"),
    against("elements"),
    { title: "Elements", logarithmic: true, format: compact },
    ERROR_AXIS,
  );
  plot(element("by-time"), against("seconds"), { title: "Seconds", logarithmic: true, format: rounded }, ERROR_AXIS);
}

/**
 * Steps from direct light to the converged initial mesh.
 * @param {Method} method
 */
export function showProgressive({ label, bounces, passes }) {
  element("progressive").hidden = bounces.length === 0;
  if (bounces.length === 0) return;
  const last = bounces[bounces.length - 1];
  const steps = [
    ...bounces.filter((step) => step !== last && "shaded" in step.blocks),
    { ...last, blocks: passes[0].blocks },
  ];
  const describe = (/** @type {import("./stages.js").Bounce} */ { bounces, unshot }) =>
    `${["Direct light", "1 bounce"][bounces] ?? `${bounces} bounces`}: ${percent(unshot)} of the power unshot`;

  const slider = find("bounce", HTMLInputElement);
  slider.max = String(steps.length - 1);
  const show = () => {
    const step = steps[slider.valueAsNumber];
    find("bounce-picture", HTMLImageElement).src = pictureUrl(Number(step.blocks.shaded));
    element("bounce-caption").textContent = describe(step);
  };
  slider.addEventListener("input", show);
  show();

  const points = bounces.map((step) => ({ x: step.bounces, y: step.unshot, label: describe(step) }));
  const axis = { title: "Bounces", logarithmic: false, format: String };
  plot(element("by-bounces"), [{ label, colour: methodColour(0), points }], axis, {
    ...ERROR_AXIS,
    title: "Unshot power",
  });
}
