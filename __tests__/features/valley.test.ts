// The demo's valley, used as a game would use it.
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { addBuildings } from "../../playground/valley/buildings.js";
import { layValleyAsync } from "../../playground/valley/features.js";
import { makeBuildingsSolid } from "../../playground/valley/solidBuildings.js";
import { TerrainSystem } from "../../src/index.js";
import { Car } from "../support/car.js";
import { startPhysics } from "../support/havok.js";
import { useNullScene } from "../support/nullScene.js";

const host = useNullScene();
const lineOf = (feature, steps) => Array.from({ length: steps + 1 }, (_, step) => feature.getPointAt(step / steps));

test("in a saved copy of the demo's valley, water runs down to the sea, and a car drives the whole road with no jolt", async () => {
    const physics = await startPhysics(host.scene, readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm"));
    const first = await TerrainSystem.CreateAsync("valley", {}, host.scene);
    await layValleyAsync(first);
    const save = JSON.stringify(await first.serializeAsync());
    first.dispose();
    const terrain = await TerrainSystem.ParseAsync(save, host.scene);
    await terrain.addFocus({ x: 80, y: 0, z: 20 }, 480).whenReadyAsync();
    const named = (name) => terrain.features.find(({ options }) => options.name === name);
    expect(terrain.features.flatMap(({ warnings }) => warnings)).toEqual([]);

    const course = [...lineOf(named("Brook"), 150), ...lineOf(named("River"), 200)];
    const levels = course.map(({ x, z }) => terrain.getWaterAtCoordinates(x, z)?.level);
    expect(levels).not.toContain(undefined);
    expect(levels).toEqual(levels.toSorted((a, b) => b - a));
    expect(levels[0]).toBeCloseTo(named("Tarn").level, 3);
    expect(levels[150]).toBeCloseTo(named("Lake").level, 3);
    expect(levels.at(-1)).toBeLessThan(0);
    expect(terrain.getHeightAtCoordinates(185, -45)).toBeCloseTo(named("Village").y, 3);

    addBuildings(terrain);
    makeBuildingsSolid(host.scene);
    terrain.enablePhysics();
    const road = named("Mountain road");
    const route = lineOf(road, 1400).slice(5, -5);
    expect(road.bridges).toHaveLength(1);
    expect(route.at(-1).y - route[0].y).toBeGreaterThan(70);
    const drive = new Car(host.scene, route).drive(physics, 8);
    expect(drive.hasArrived).toBe(true);
    expect(drive.farthestOffRoute).toBeLessThan(2.5);
    expect(drive.worstJolt).toBeLessThan(2.5);
});
