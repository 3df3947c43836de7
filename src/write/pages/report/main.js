import { element, fillLegend, find, make, pageData, rounded, setPressed } from "../common/dom.js";
import { Comparison } from "./comparison.js";
import { showErrorPlots, showProgressive, showTable } from "./figures.js";
import { counted, percent, pictureUrl, stagesOf } from "./stages.js";

/** @type {import("./stages.js").Report} */
const report = pageData();
const stages = stagesOf(report);
const switches = new Map(["wireframe", "flat", "error"].map((name) => [name, false]));
const sides = ["left", "right"].map((name) => ({
  select: find(name, HTMLSelectElement),
  pane: element(`${name}-pane`),
  /** The table's, one for each stage. */
  buttons: stages.map(() => make("button", name === "left" ? "Left" : "Right")),
}));

function showPictures() {
  const kind = ["error", "flat"].find((name) => switches.get(name)) ?? "shaded";
  for (const { select, pane, buttons } of sides) {
    const stage = stages[select.selectedIndex];
    const [picture, lines] = pane.querySelectorAll("img");
    picture.src = pictureUrl(stage.blocks[kind]);
    picture.alt = stage.fullName;
    lines.hidden = !switches.get("wireframe");
    if (!lines.hidden) lines.src = pictureUrl(stage.blocks.lines);
    const figures = make("small", `${counted(stage.elements)} elements · ${percent(stage.error)}`);
    pane.querySelector("span")?.replaceChildren(stage.fullName, figures);
    buttons.forEach((button, k) => setPressed(button, k === select.selectedIndex));
  }
  for (const [name, on] of switches) setPressed(element(name), on);
  element("legend").hidden = kind !== "error";
  element("line-key").hidden = !switches.get("wireframe");
}

/**
 * @param {HTMLSelectElement} select
 * @param {number} stage
 */
function choose(select, stage) {
  select.selectedIndex = stage;
  showPictures();
  element("stage").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function showHeading() {
  const { passes } = report.methods[0];
  const [first, last] = [passes[0], passes[passes.length - 1]];
  document.title = `${report.title}: passes · Lambent`;
  element("title").textContent = report.title;
  element("summary").append(
    make("span", make("strong", `${percent(first.error)} → ${percent(last.error)}`), "error"),
    make("span", make("strong", counted(last.elements)), "elements"),
    make("span", make("strong", `${rounded(last.seconds, 2)} s`), `to pass ${passes.length - 1}`),
    make("span", make("strong", report.camera || "unnamed"), "camera"),
  );
}

for (const name of switches.keys()) {
  element(name).addEventListener("click", () => {
    switches.set(name, !switches.get(name));
    if (name !== "wireframe") switches.set(name === "flat" ? "error" : "flat", false);
    showPictures();
  });
}
for (const { select, buttons } of sides) {
  select.append(...stages.map((stage) => make("option", stage.fullName)));
  select.addEventListener("change", showPictures);
  buttons.forEach((button, k) => button.addEventListener("click", () => choose(select, k)));
}
// One method shows what the passes did. Several show where the first two ended.
const lastOf = (/** @type {number} */ method) => stages.findLastIndex((stage) => stage.method === method);
const several = report.methods.length > 1;
sides[0].select.selectedIndex = several
  ? lastOf(0)
  : Math.min(
      stages.findIndex((stage) => stage.isPass),
      Math.max(lastOf(0) - 1, 0),
    );
sides[1].select.selectedIndex = lastOf(several ? 1 : 0);

showHeading();
new Comparison(report.width, report.height);
const scaleTicks = [0, 0.25, 0.5, 0.75, 1].map((share) => percent(share * report.error_scale_top));
fillLegend(element("legend"), "Error against the path tracer", report.colour_scale, scaleTicks);
showPictures();
showTable(report.methods, stages, (stage) => sides.map((side) => side.buttons[stages.indexOf(stage)]));
showErrorPlots(report.methods, stages, (stage) => choose(sides[1].select, stages.indexOf(stage)));
showProgressive(report.methods[0]);
