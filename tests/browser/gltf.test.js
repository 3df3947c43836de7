import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import validator from "gltf-validator";
import { HOSTILE, SIZE, writeYard } from "./scenes.js";
import { assertAlike, assertNear, drawnByThree, lambent, launch, read, scratch } from "./support.js";

writeYard("yard.json");
lambent("solve", "yard.json", "--error", 4, "-o", "yard.lambent");

/** Exports a file, which must pass Khronos's validator, and parses it. */
async function exported(input, name, ...options) {
  lambent("export", input, "-o", name, ...options);
  const bytes = read(name);
  const { issues, info } = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 0 });
  assert.deepEqual(
    issues.messages.filter(({ severity }) => severity < 2),
    [],
  );
  const end = 20 + bytes.readUInt32LE(12);
  const gltf = JSON.parse(bytes.subarray(20, end));
  const view = (index) =>
    bytes.subarray(end + 8 + gltf.bufferViews[index].byteOffset).subarray(0, gltf.bufferViews[index].byteLength);
  return { gltf, view, triangles: info.totalTriangleCount };
}

test("it keeps names, cameras, original textures and true radiance", async () => {
  const { gltf, view } = await exported("yard.lambent", "yard.glb");
  assert.deepEqual(
    gltf.cameras.map(({ name }) => name),
    ["front", HOSTILE],
  );
  assert.ok(gltf.nodes.some((node) => node.name === HOSTILE && "mesh" in node));
  assert.ok(gltf.materials.every(({ extensions }) => extensions.KHR_materials_unlit));
  assert.ok(gltf.images.some(({ bufferView }) => view(bufferView).equals(read("poster.png"))));

  const lamp = gltf.meshes.find(({ name }) => name === "lamp").primitives;
  const colours = gltf.accessors[lamp[0].attributes.COLOR_0];
  assert.deepEqual([colours.componentType, colours.normalized], [5123, true]);
  const reds = lamp.map(({ attributes }) => view(gltf.accessors[attributes._RADIANCE].bufferView).readFloatLE(0));
  assertNear(Math.max(...reds), 900, 1e-3);
});

test("three.js draws it as render does, from both sides of a sheet", async (t) => {
  await exported("yard.lambent", "yard.glb");
  const browser = await launch();
  t.after(() => browser.close());
  const pictures = await drawnByThree(browser, "yard.glb", SIZE);

  // The file has the first camera's exposure, so the second is compared with a file made for it.
  await exported("yard.lambent", "back.glb", "--camera", HOSTILE);
  const [behind] = await drawnByThree(browser, "back.glb", SIZE);
  for (const [picture, camera] of [
    [pictures[0], "front"],
    [behind, HOSTILE],
  ]) {
    lambent("render", "yard.lambent", "--camera", camera, "-o", "expected.png");
    assertAlike(t, picture, read("expected.png"));
  }
});

test("--triangles is a limit on the whole file, and is nearly all used", async () => {
  const { triangles } = await exported("yard.lambent", "small.glb", "--triangles", 1000);
  assert.ok(triangles <= 1000 && triangles > 950, `${triangles} triangles`);
  assert.throws(() => lambent("export", "yard.lambent", "-o", "tiny.glb", "--triangles", 20), /sky alone/);
  assert.ok(!fs.existsSync(scratch("tiny.glb")));
});

test("a file with a glowing texture, no sky and no camera is valid, and stays where the model was", async () => {
  const material = { emission: [5, 5, 5], emission_texture: "poster.png" };
  writeYard("far.json", {
    objects: [{ type: "box", min: [5e5, 0, 0], max: [5e5 + 1, 1, 1], material }],
    cameras: [],
    lights: [],
  });
  const { gltf } = await exported("far.json", "far.glb");
  const { min } = gltf.accessors[gltf.meshes[0].primitives[0].attributes.POSITION];
  assertNear(gltf.nodes[gltf.scenes[0].nodes[0]].translation[0] + min[0], 5e5, 1e-4);
});
