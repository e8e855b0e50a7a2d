import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { expect, test } from "@jest/globals";
import { MeshSource, TerrainError, TerrainSystem } from "../../src/index.js";
import { waterPanel } from "../../src/plugins/water/inspector.js";
import { WaterPlugin } from "../../src/plugins/water/waterPlugin.js";
import { windOf } from "../../src/plugins/weather/wind.js";
import { at, PLAIN, reopenAsync } from "../editing/support.js";
import { contextOf } from "../support/context.js";
import { boulder } from "../support/meshes.js";
import { census, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { createWorld } from "../voxel/support.js";
import { bodiesOf, lake, river } from "./bodies.js";

const host = useNullScene();

/** 64 m wide. The height is x / 2, and there is a hole at x = -20, z = 0. */
const openSlope = (options = {}) =>
    host.heightmap(
        grid(65, 65, (column, row) => (column === 12 && row === 32 ? NaN : (column - 32) / 2)),
        { width: 64 },
        { ...PLAIN, ...options },
    );

test("gives the level and depth, and draws nothing in Node", async () => {
    const terrain = await openSlope();
    expect(terrain.getWaterAtCoordinates(-10, 5)).toBeUndefined();
    const before = census(host.scene);
    const water = await terrain.addWaterAsync({ seaLevel: 2 });
    expect(census(host.scene)).toEqual(before);
    expect(terrain.getWaterAtCoordinates(-10, 5)).toEqual({ level: 2, depth: 7, flow: at(0, 0, 0) });
    expect(terrain.getWaterAtCoordinates(4.1, 5)).toBeUndefined();
    expect(terrain.getWaterAtCoordinates(NaN, 5)).toBeUndefined();
    expect(terrain.getWaterAtCoordinates(-20, 0).depth).toBe(Infinity);
    expect(terrain.getWaterAtCoordinates(9000, 0).depth).toBe(Infinity);

    expect(await terrain.addWaterAsync({ clarity: 3 })).toBe(water);
    expect([water.seaLevel, water.clarity]).toEqual([2, 3]);
    water.seaLevel = 5;
    expect(terrain.getWaterAtCoordinates(4, 5).depth).toBe(3);

    water.dispose();
    expect([terrain.water, terrain.getWaterAtCoordinates(-10, 5)]).toEqual([undefined, undefined]);
    const next = await terrain.addWaterAsync();
    water.dispose();
    expect([terrain.water, next.seaLevel]).toEqual([next, 0]);
});

test("follows sculpting and undo", async () => {
    const terrain = await openSlope();
    await terrain.addWaterAsync();
    await terrain.sculptAsync({ mode: "lower", center: at(10, 5, 0), radius: 6, amount: 9 });
    expect(terrain.getWaterAtCoordinates(10, 0).depth).toBeCloseTo(-terrain.getHeightAtCoordinates(10, 0));
    await terrain.undoAsync();
    expect(terrain.getWaterAtCoordinates(10, 0)).toBeUndefined();
});

test("a lake has its level over a river, and both move with the terrain while the sea stays", async () => {
    const terrain = await openSlope();
    await terrain.addWaterAsync();
    const bodies = bodiesOf(terrain);
    const pond = lake(20, 0, 6, 11);
    bodies.add(pond);
    bodies.add(river(16, 1, [-30, 30], (z) => 10 - z / 30, 2));
    expect(terrain.getWaterAtCoordinates(16, 0)).toEqual({ level: 11, depth: 3, flow: at(0, 0, 2) });
    expect(terrain.getWaterAtCoordinates(16, 15)).toEqual({ level: 9.5, depth: 1.5, flow: at(0, 0, 2) });
    expect(terrain.getWaterAtCoordinates(23, 0)).toBeUndefined();
    expect(terrain.water.getHeightAtCoordinates(16, 0)).toBe(11);
    bodies.remove(pond);
    expect(terrain.getWaterAtCoordinates(16, 0).level).toBe(10);

    terrain.position.set(1000, -3, 0);
    terrain.rotation.y = Math.PI / 2;
    terrain.scaling.y = 2;
    const { level, depth, flow } = terrain.getWaterAtCoordinates(1015, -16);
    [level, depth, flow.x, flow.z].forEach((value, index) => expect(value).toBeCloseTo([16, 3, 2, 0][index], 4));
    expect(terrain.getWaterAtCoordinates(1005, 10).level).toBe(0);
    expect(terrain.getWaterAtCoordinates(1005, 10).depth).toBeCloseTo(13, 4);
});

test("waves grow with the wind, travel with it, and die in the shallows", async () => {
    const terrain = await openSlope();
    const water = await terrain.addWaterAsync({ seaLevel: 1 });
    const wind = windOf(contextOf(terrain));
    const heightsAt = (x) =>
        Array.from({ length: 3000 }, (_, step) => water.getHeightAtCoordinates(x + 0.7 * step, 3.1 * step) - 1);
    const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0) / a.length;
    const deviation = () => Math.sqrt(dot(heightsAt(100), heightsAt(100)));
    terrain.weather.wind.set(0, 0, 0);
    expect(deviation()).toBe(0);
    terrain.weather.wind.set(-10, 0, 0);
    expect(deviation()).toBeCloseTo(0.28, 1);

    const before = heightsAt(100);
    wind.time += 0.4;
    expect(dot(before, heightsAt(98))).toBeGreaterThan(dot(before, heightsAt(102)) + 0.02);
    expect(Math.abs(water.getHeightAtCoordinates(1.8, 5) - 1)).toBeLessThan(0.002);
    expect(water.getHeightAtCoordinates(3, 5)).toBeUndefined();
    water.waves = 0;
    expect(deviation()).toBe(0);
});

test("answers on meshes, blocks and endless ground, once that is exact", async () => {
    const rock = await TerrainSystem.CreateAsync(
        "rock",
        { source: new MeshSource([boulder(10, 16, host.scene)]), ...PLAIN },
        host.scene,
    );
    await rock.addWaterAsync({ seaLevel: 30 });
    expect(rock.getWaterAtCoordinates(1, 1).depth).toBeCloseTo(30 - rock.getHeightAtCoordinates(1, 1));
    expect(rock.getWaterAtCoordinates(50, 1).depth).toBe(Infinity);

    const endless = await host.procedural({ width: Infinity, viewDistance: 500, height: () => -4 }, PLAIN);
    const { terrain: blocks } = await createWorld(host.scene);
    for (const [terrain, depth] of [
        [endless, 7],
        [blocks, 3],
    ]) {
        await terrain.addWaterAsync({ seaLevel: 3 });
        expect(terrain.getWaterAtCoordinates(5000, 0)).toBeUndefined();
        await terrain.addFocus(at(5000, 0, 0), 4).whenReadyAsync();
        expect(terrain.getWaterAtCoordinates(5000, 0).depth).toBe(depth);
    }
});

test("a bad option is refused, and changes nothing", async () => {
    const terrain = await openSlope();
    for (const [options, message] of [
        [{ sealevel: 1 }, /unknown option "sealevel".*"seaLevel"/],
        [{ seaLevel: NaN }, /seaLevel must be a number/],
        [{ seaLevel: 1, deepColor: "blue" }, /deepColor must be a Color3/],
        [{ preset: "high" }, /preset must be one of/],
        [5, /takes an object/],
    ]) {
        await expect(terrain.addWaterAsync(options)).rejects.toThrow(message);
        expect(terrain.water).toBeUndefined();
    }
    const water = await terrain.addWaterAsync();
    expect(() => (water.clarity = 0)).toThrow(TerrainError);
    expect(() => (water.shallowColor = null)).toThrow(TerrainError);
});

test("a terrain that is disposed while its water loads rejects the call", async () => {
    const terrain = await openSlope();
    const adding = terrain.addWaterAsync();
    terrain.dispose();
    await expect(adding).rejects.toThrow(/disposed/);
    expect(terrain.water).toBeUndefined();
});

test("the Inspector's rows change the water, which a save then holds", async () => {
    const terrain = await openSlope({ preset: "low" });
    const row = (label): any => waterPanel.sections[0].rows(contextOf(terrain), undefined).find((each) => each.label === label);
    await row("Add water").change();
    row("Sea level").change(4);
    row("Waves").change(2);
    row("Deep colour").change(new Color3(0, 0.25, 0.5));
    const { water } = await reopenAsync(terrain, host.scene);
    expect([water.seaLevel, water.waves, water.deepColor, water.preset]).toEqual([4, 2, new Color3(0, 0.25, 0.5), "low"]);
    expect(() => WaterPlugin.read({ seaLevel: "high" }, undefined)).toThrow(/seaLevel/);

    // A change in place is not checked.
    terrain.water.deepColor.set(NaN, -1, 3);
    expect((await reopenAsync(terrain, host.scene)).water.deepColor).toEqual(new Color3(0, 0, 1));

    row("Remove water").change();
    expect((await reopenAsync(terrain, host.scene)).water).toBeUndefined();
});
