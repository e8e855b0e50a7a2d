// Usage: node scripts/guide/check.js [gdquest-cliffs.glb], after `npm run build:library`.
// Runs the code of docs/workflow.md in Node, on that file or else on a stand-in, and checks what it makes.
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { MeshSource, TerrainSystem } from "../../dist/index.js";
import { readGuide } from "./readGuide.js";
import { enterFolder, runCommand, runModuleAsync } from "./runGuide.js";
import { createStandInAsync } from "./standIn.js";

const problems = [];
process.on("warning", ({ message }) => problems.push(message));
const file = process.argv[2];
const { setup, steps, bakeArguments, openBaked, openSaves } = readGuide();
enterFolder(file ? readFileSync(file) : await createStandInAsync());

// The program's last line disposes its engine, so the bridge's colours are read just before that step.
const samples = steps.flatMap(({ code }) => code ?? []);
const readBridge = 'export const bridgeColors = bridge.getVerticesData("color");\n';
const { bridgeColors } = await runModuleAsync("cliffs.mjs", [setup, ...samples.toSpliced(-1, 0, readBridge)].join("\n"));
runCommand(bakeArguments);

const opening = [
    'import { TilesSource } from "babylon-terrain-system";',
    setup,
    openBaked,
    openSaves,
    "export { ImportMeshAsync, engine, scene, baked, savedLand, savedRock };",
];
const { ImportMeshAsync, engine, scene, baked, savedLand, savedRock } = await runModuleAsync("open.mjs", opening.join("\n"));
for (const terrain of [baked, savedLand, savedRock]) terrain.onErrorObservable.add(({ message }) => problems.push(message));
const importing = { pluginExtension: ".glb", pluginOptions: { gltf: { skipMaterials: true } } };
await ImportMeshAsync(readFileSync("gdquest-cliffs.glb"), scene, importing);
const source = new MeshSource(scene.getMeshByName("main_ground"), { occlusion: false });
const original = await TerrainSystem.CreateAsync("original", { source }, scene);
await baked.addFocus(Vector3.Zero(), 60).whenReadyAsync();

const places = [];
for (let x = -25.1; x < 25; x += 0.5)
    for (let z = -30.1; z < 20; z += 0.5) if (savedLand.getHeightAtCoordinates(x, z) !== undefined) places.push({ x, z });
const riseAt = ({ x, z }) => savedLand.getHeightAtCoordinates(x, z) - original.getHeightAtCoordinates(x, z);
const shareOf = (test) => places.filter(test).length / places.length;
const intoHollow = new Ray(new Vector3(-16, 0, 0), Vector3.Backward());

assert.ok(places.length > 3000, "the save has little ground");
assert.ok(Math.abs(riseAt({ x: -9, z: -18 }) - 3) < 0.05, "the hill is not 3 m high");
assert.ok(savedLand.raycast(intoHollow).distance > original.raycast(intoHollow).distance + 1.5, "there is no hollow");
assert.ok(
    Math.abs(baked.raycast(intoHollow).distance - savedLand.raycast(intoHollow).distance) < 0.02,
    "the tiles lack the hollow",
);
const nearCorner = places.filter(({ x, z }) => Math.hypot(x - 7, z + 3) < 4);
assert.ok(Math.min(...nearCorner.map(riseAt)) < -0.1, "the tower is not eroded");
assert.ok(Math.abs(riseAt({ x: -4, z: 11 })) < 1e-4, "ground outside the brushes has moved");

assert.equal(savedLand.getSoilAtCoordinates(12, -12), "grass");
assert.equal(savedLand.raycast(new Ray(new Vector3(30, 10, -10), Vector3.Left())).soil, "cliff");
assert.equal(savedLand.getSoilAtCoordinates(-2, 7), "sand");
assert.equal(savedRock.getSoilAtCoordinates(-5, 6.5), "sand");

const reds = bridgeColors.filter((_, at) => at % 4 === 0);
assert.ok(Math.min(...reds) < 0.7 && Math.max(...reds) > Math.min(...reds) + 0.1, "the bridge has no occlusion");

const sameHeight = shareOf(
    ({ x, z }) => Math.abs(baked.getHeightAtCoordinates(x, z) - savedLand.getHeightAtCoordinates(x, z)) < 0.02,
);
const sameSoil = shareOf(({ x, z }) => baked.getSoilAtCoordinates(x, z) === savedLand.getSoilAtCoordinates(x, z));
console.log(
    `The tiles have the save's height at ${(100 * sameHeight).toFixed(1)}% of places, and its soil at ${(100 * sameSoil).toFixed(1)}%.`,
);
assert.ok(sameHeight > 0.99, "the tiles have another shape");
assert.ok(sameSoil > 0.95, "the tiles have other soils");
assert.deepEqual(problems, []);
engine.dispose();
