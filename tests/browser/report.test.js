import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { HOSTILE, SIZE, writeYard } from "./scenes.js";
import { assertAlike, assertNear, lambent, launch, meanDifference, read, scratch, withPage } from "./support.js";

writeYard("yard.json");
const COMPARED = "split=gradient,tolerance=0.2";
lambent(
  "passes",
  "yard.json",
  "--passes",
  2,
  "--camera",
  HOSTILE,
  "--compare",
  COMPARED,
  "--reference-samples",
  16,
  "-o",
  "report",
);
const listing = JSON.parse(read("report/passes.json"));
const browser = await launch();
after(() => browser.close());

const visit = (use, viewport = { width: 800, height: 600 }) =>
  withPage(browser, "report/index.html", { viewport }, use);

/** What the stage shows at the pictures' own size, less its labels. */
async function stage(page) {
  await page.evaluate(() => Promise.all([...document.querySelectorAll("img[src]")].map((image) => image.decode())));
  const style = `#stage { position: fixed !important; inset: 0 auto auto 0; width: ${SIZE.width}px; z-index: 1 }
    .pane { border-radius: 0 !important } .pane span, #wipe { visibility: hidden }`;
  return page.screenshot({ style, clip: { x: 0, y: 0, ...SIZE } });
}

async function drag(page, [x, y], [toX, toY]) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(toX, toY);
  await page.mouse.up();
}

test("the folder has every stage of both methods", () => {
  assert.deepEqual(
    listing.passes.map(({ pass }) => pass),
    [0, 1, 2],
  );
  assert.deepEqual(
    listing.methods.map(({ label }) => label),
    ["default", COMPARED],
  );
  assert.notEqual(listing.methods[1].passes[2].elements, listing.passes[2].elements);
  assert.ok(listing.passes[2].error < listing.polygons.error);
  assert.ok(listing.bounces.at(-1).unshot < listing.bounces[0].unshot / 10);
  for (const { polygons, passes } of listing.methods)
    for (const { image } of [polygons, ...passes])
      for (const kind of ["", "-mesh", "-error"])
        assert.ok(read(`report/${image.replace(".png", `${kind}.png`)}`).length);
  assert.ok(fs.existsSync(scratch("report/contact-sheet.png")));
});

test("the slider wipes between the chosen passes", (t) =>
  visit(async (page) => {
    await page.selectOption("#left", { index: 0 });
    await page.selectOption("#right", { index: 3 });
    assert.ok(meanDifference(read("report/polygons.png"), read("report/pass-2.png")) > 4);
    const { x, y, width, height } = await page.locator("#stage").boundingBox();
    await drag(page, [x + width / 2, y + height / 2], [x + width / 4, y + height / 2]);
    assert.equal(await page.getAttribute("#wipe", "aria-valuenow"), "25");
    await page.press("#wipe", "Home");
    assertAlike(t, await stage(page), read("report/pass-2.png"));
    await page.press("#wipe", "End");
    assertAlike(t, await stage(page), read("report/polygons.png"));
  }));

test("the switches show the wireframe, flat shading and error", () =>
  visit(async (page) => {
    for (const side of ["#left", "#right"]) await page.selectOption(side, { index: 1 });
    const shaded = await stage(page);
    for (const [name, file] of [["wireframe", "pass-0-mesh.png"], ["flat"], ["error"]]) {
      await page.click(`#${name}`);
      const switched = await stage(page);
      assert.ok(meanDifference(shaded, switched) > 0.5, name);
      if (file)
        assert.ok(
          meanDifference(switched, read(`report/${file}`)) < meanDifference(shaded, read(`report/${file}`)) / 2,
        );
      assert.equal(await page.isVisible("#legend"), name === "error");
      await page.click(`#${name}`);
    }
    assert.equal(meanDifference(shaded, await stage(page)), 0);
  }));

test("zoom and pan are linked", () =>
  visit(async (page) => {
    await page.click("#zoom-in");
    const { x, y, width } = await page.locator("#stage").boundingBox();
    await drag(page, [x + 50, y + 100], [x + 90, y + 100]);
    const [left, right] = await Promise.all(
      ["left", "right"].map((side) => page.locator(`#${side}-pane div`).boundingBox()),
    );
    assert.deepEqual(left, right);
    assertNear(left.width, 2 * width, 1);
    assertNear(left.x, x - width / 2 + 40, 1);
  }));

test("the table, the plots and the bounces show the figures, and a hostile name stays text", () =>
  visit(async (page) => {
    const cells = await page.locator("tr", { hasText: "Pass 2" }).first().locator("td").allTextContents();
    assert.equal(cells[0], listing.passes[2].elements.toLocaleString("en"));
    assertNear(parseFloat(cells[1]), 100 * listing.passes[2].error, 0.006);
    for (const plot of ["#by-elements", "#by-time"]) {
      await page.waitForSelector(`${plot} svg`);
      assert.equal(await page.locator(`${plot} circle`).count(), 6);
    }
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#by-elements button")]);
    assert.match(fs.readFileSync(await download.path(), "utf8"), new RegExp(`^<svg .*${COMPARED}`));
    const direct = await page.getAttribute("#bounce-picture", "src");
    assert.match(await page.textContent("#bounce-caption"), /^Direct light/);
    await page.press("#bounce", "End");
    assert.notEqual(await page.getAttribute("#bounce-picture", "src"), direct);
    assert.ok((await page.textContent("#summary")).includes(HOSTILE));
    assert.equal(await page.locator("#injected").count(), 0);
  }));

test("it fits a phone", () =>
  visit(async (page) => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340), {
    width: 340,
    height: 600,
  }));
