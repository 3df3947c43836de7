import { make, saveAs } from "../common/dom.js";

const PLOT_MARGIN = { left: 66, right: 22, top: 12, bottom: 42 };
const PIXELS_PER_TICK = 44;
const KEY_LINE_HEIGHT = 18;

/**
 * @typedef {{x: number, y: number, label: string, pick?: () => void}} Point
 * @typedef {{label: string, colour: string, points: Point[]}} Series
 * @typedef {{title: string, logarithmic: boolean, format: (value: number) => string}} Axis
 */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Round values, from just below the least to just above the greatest.
 * @param {number[]} values
 * @param {boolean} logarithmic Otherwise they are whole numbers from 0.
 * @param {number} most
 */
function ticksFor(values, logarithmic, most) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (!logarithmic) {
    const step = Math.max(Math.ceil(high / most), 1);
    return Array.from({ length: Math.max(Math.ceil(high / step), 1) + 1 }, (_, k) => k * step);
  }
  const first = Math.floor(Math.log10(low)) - 1;
  const decades = Array.from({ length: Math.ceil(Math.log10(high)) + 2 - first }, (_, k) => 10 ** (first + k));
  const covering = (/** @type {number[]} */ steps) =>
    decades
      .flatMap((decade) => steps.map((step) => step * decade))
      .filter((_, k, all) => all[k + 1] >= low && all[k - 1] <= high);
  const choices = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map(covering);
  return choices.find((ticks) => ticks.length <= most) ?? choices[choices.length - 1];
}

/**
 * @param {number[]} values
 * @param {Axis} axis
 * @param {number} from In pixels.
 * @param {number} to
 */
function scaleFor(values, axis, from, to) {
  const ticks = ticksFor(values, axis.logarithmic, Math.abs(to - from) / PIXELS_PER_TICK + 1);
  const along = axis.logarithmic ? Math.log : Number;
  const [start, end] = [along(ticks[0]), along(ticks[ticks.length - 1])];
  return {
    ticks,
    place: (/** @type {number} */ value) => from + ((to - from) * (along(value) - start)) / (end - start),
  };
}

/**
 * A line plot that carries its own style, so that it looks the same when saved.
 * @param {Series[]} series
 * @param {Axis[]} axes Across, then up.
 * @param {number} width
 * @param {number} height
 */
function drawPlot(series, [xAxis, yAxis], width, height) {
  const theme = (/** @type {string} */ name) => getComputedStyle(document.body).getPropertyValue(name);
  /** @type {(x: number, y: number, words: string, more?: Record<string, string>) => SVGElement} */
  const text = (x, y, words, more = {}) => shape("text", { x, y, "text-anchor": "middle", ...more }, words);
  /** @type {(places: number[][], stroke: string, width: number) => SVGElement} */
  const line = (places, stroke, width) =>
    shape("polyline", { points: places.join(" "), fill: "none", stroke, "stroke-width": width });

  const [left, right] = [PLOT_MARGIN.left, width - PLOT_MARGIN.right];
  const [top, bottom] = [PLOT_MARGIN.top + KEY_LINE_HEIGHT * series.length, height - PLOT_MARGIN.bottom];
  const everyPoint = series.flatMap(({ points }) => points);
  const [xs, ys] = [everyPoint.map(({ x }) => x), everyPoint.map(({ y }) => y)];
  const [across, up] = [scaleFor(xs, xAxis, left, right), scaleFor(ys, yAxis, bottom, top)];
  const parts = [
    shape("rect", { width, height, fill: theme("--panel") }),
    text((left + right) / 2, bottom + 36, xAxis.title),
    text(-(top + bottom) / 2, 14, yAxis.title, { transform: "rotate(-90)" }),
  ];
  for (const tick of across.ticks) {
    const ends = [top, bottom].map((y) => [across.place(tick), y]);
    parts.push(line(ends, theme("--line"), 1), text(across.place(tick), bottom + 18, xAxis.format(tick)));
  }
  for (const tick of up.ticks) {
    const ends = [left, right].map((x) => [x, up.place(tick)]);
    parts.push(
      line(ends, theme("--line"), 1),
      text(left - 8, up.place(tick) + 4, yAxis.format(tick), { "text-anchor": "end" }),
    );
  }
  series.forEach(({ label, colour, points }, index) => {
    const places = points.map(({ x, y }) => [across.place(x), up.place(y)]);
    parts.push(
      line(places, colour, 2),
      text(right, KEY_LINE_HEIGHT * (index + 1), label, { fill: colour, "text-anchor": "end" }),
    );
    points.forEach(({ label, pick }, k) => {
      const dot = shape(
        "circle",
        { cx: places[k][0], cy: places[k][1], r: 4, fill: colour },
        shape("title", {}, label),
      );
      if (pick) dot.addEventListener("click", pick);
      parts.push(dot);
    });
  });
  const style = { fill: theme("--faint"), "font-size": 12, "font-family": "system-ui, sans-serif" };
  return shape(
    "svg",
    { width, height, role: "img", "aria-label": `${yAxis.title} against ${xAxis.title}`, ...style },
    ...parts,
  );
}

/**
 * Fills `holder` with a line plot, now and whenever its size changes.
 * @param {HTMLElement} holder
 * @param {Series[]} allSeries
 * @param {Axis} xAxis
 * @param {Axis} yAxis
 */
export function plot(holder, allSeries, xAxis, yAxis) {
  const fits = (/** @type {Point} */ { x, y }) => (x > 0 || !xAxis.logarithmic) && (y > 0 || !yAxis.logarithmic);
  const series = allSeries.map((all) => ({ ...all, points: all.points.filter(fits) }));
  holder.className = "plot";
  if (series.every(({ points }) => points.length === 0)) return holder.append("Nothing above zero to plot.");

  const draw = () => drawPlot(series, [xAxis, yAxis], holder.clientWidth, holder.clientHeight);
  const save = make("button", "Save");
  save.addEventListener("click", () => {
    const file = new XMLSerializer().serializeToString(draw());
    saveAs(`${holder.id}.svg`, `data:image/svg+xml,${encodeURIComponent(file)}`);
  });
  new ResizeObserver(() => holder.replaceChildren(draw(), save)).observe(holder);
}
