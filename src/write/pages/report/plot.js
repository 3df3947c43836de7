const PLOT_MARGIN = { left: 52, right: 22, top: 12, bottom: 42 };
const PIXELS_PER_TICK = 44;

/**
 * @typedef {{x: number, y: number, label: string, pick?: () => void}} Point
 * @typedef {{colour: string, points: Point[]}} Series
 * @typedef {{title?: string, logarithmic: boolean, format: (value: number) => string}} Axis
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
 * Fills `holder` with a line plot, now and whenever its size changes.
 * @param {HTMLElement} holder
 * @param {Series[]} allSeries
 * @param {Axis} xAxis
 * @param {Axis} yAxis
 */
export function plot(holder, allSeries, xAxis, yAxis) {
  const fits = (/** @type {Point} */ { x, y }) => (x > 0 || !xAxis.logarithmic) && (y > 0 || !yAxis.logarithmic);
  const series = allSeries.map(({ colour, points }) => ({ colour, points: points.filter(fits) }));
  const points = series.flatMap((line) => line.points);
  holder.className = "plot";
  if (points.length === 0) return holder.append("Nothing above zero to plot.");

  const draw = () => {
    const { left, top } = PLOT_MARGIN;
    const [right, bottom] = [holder.clientWidth - PLOT_MARGIN.right, holder.clientHeight - PLOT_MARGIN.bottom];
    const across = scaleFor(
      points.map(({ x }) => x),
      xAxis,
      left,
      right,
    );
    const up = scaleFor(
      points.map(({ y }) => y),
      yAxis,
      bottom,
      top,
    );
    const parts = [
      shape("text", { x: (left + right) / 2, y: bottom + 38, "text-anchor": "middle" }, xAxis.title ?? ""),
    ];
    for (const tick of across.ticks) {
      const x = across.place(tick);
      parts.push(shape("line", { x1: x, x2: x, y1: top, y2: bottom }));
      parts.push(shape("text", { x, y: bottom + 18, "text-anchor": "middle" }, xAxis.format(tick)));
    }
    for (const tick of up.ticks) {
      const y = up.place(tick);
      parts.push(shape("line", { x1: left, x2: right, y1: y, y2: y }));
      parts.push(shape("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, yAxis.format(tick)));
    }
    for (const { colour, points } of series) {
      const places = points.map(({ x, y }) => [across.place(x), up.place(y)]);
      parts.push(shape("polyline", { points: places.join(" "), stroke: colour }));
      points.forEach(({ label, pick }, k) => {
        const dot = shape(
          "circle",
          { cx: places[k][0], cy: places[k][1], r: 4, fill: colour },
          shape("title", {}, label),
        );
        if (pick) dot.addEventListener("click", pick);
        parts.push(dot);
      });
    }
    holder.replaceChildren(shape("svg", { role: "img" }, ...parts));
  };
  new ResizeObserver(draw).observe(holder);
}
