import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { expect, test } from "@jest/globals";
import { DEFAULT_SOILS, TerrainSystem } from "../../src/index.js";
import { GrassPlugin } from "../../src/plugins/grass/grassPlugin.js";
import { census, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";

const host = useNullScene();
const create = (options = {}) =>
    host.heightmap(
        grid(9, 9, () => 1),
        { width: 16 },
        options,
    );
const settingsOf = ({ soils, density, range, height, flowers, dryness }) => ({ soils, density, range, height, flowers, dryness });

test("the default soils are the built-in grasses, and the user's that are green or named as grass", async () => {
    expect((await (await create()).addGrassAsync()).soils).toEqual(["grass", "dry grass"]);
    const soils = [
        { name: "Autumn_Meadow", albedo: new Color3(0.6, 0.5, 0.2) },
        { name: "layer 2", albedo: new Color3(0.3, 0.5, 0.2) },
        { name: "mossy rock", albedo: new Color3(0.3, 0.5, 0.2) },
        { name: "beach", albedo: new Color3(0.8, 0.75, 0.5) },
        { ...DEFAULT_SOILS[0], name: "renamed" },
    ];
    expect((await (await create({ soils })).addGrassAsync()).soils).toEqual(["Autumn_Meadow", "layer 2", "renamed"]);
});

test("a second call changes what it names, and a preset follows the terrain's", async () => {
    const terrain = await create({ preset: "low" });
    const grass = await terrain.addGrassAsync({ height: 0.2 });
    expect(grass).toMatchObject({ density: 120, range: 40, height: 0.2 });
    expect(await terrain.addGrassAsync({ preset: "default", range: 30 })).toBe(grass);
    expect(grass).toMatchObject({ density: 400, range: 30, height: 0.2 });
    grass.dispose();
    const second = await terrain.addGrassAsync();
    grass.dispose();
    expect(terrain.findPlugin(GrassPlugin).handle).toBe(second);
});

test("bad options are refused, and add or change nothing", async () => {
    const terrain = await create();
    for (const [options, message] of [
        [{ densty: 1 }, /densty/],
        [{ density: -1 }, /density must be a number from 0 to 2000; got -1/],
        [{ range: Infinity }, /range must be/],
        [{ height: "1" }, /height must be/],
        [{ soils: "grass" }, /soils must be an array of soil names; got "grass"/],
        [{ soils: ["gras"] }, /"gras"/],
        [{ preset: "high" }, /preset must be one of/],
        [null, /must be an object/],
    ])
        await expect(terrain.addGrassAsync(options)).rejects.toThrow(message);
    expect(terrain.findPlugin(GrassPlugin)).toBeUndefined();
    const grass = await terrain.addGrassAsync();
    const before = settingsOf(grass);
    await expect(terrain.addGrassAsync({ density: 5, soils: ["tarmac"] })).rejects.toThrow(/tarmac/);
    expect(() => (grass.range = NaN)).toThrow(/range must be/);
    expect(() => (grass.soils = ["tarmac"])).toThrow(/tarmac/);
    expect(settingsOf(grass)).toEqual(before);
});

test("in Node nothing is drawn, and saves and clones keep what the Inspector has set", async () => {
    const terrain = await create();
    const before = census(host.scene);
    const grass = await terrain.addGrassAsync({ density: 90, flowers: 1 });
    expect(census(host.scene)).toEqual(before);
    const rows = terrain.findPlugin(GrassPlugin).inspect();
    rows.find(({ label }) => label === "Range").change(25);
    rows.find(({ label }) => label === "Grows on dirt").change(true);
    expect(grass).toMatchObject({ range: 25, soils: ["grass", "dry grass", "dirt"] });

    const text = JSON.stringify(terrain.serialize());
    const opened = await TerrainSystem.ParseAsync(JSON.parse(text), host.scene);
    const clone = terrain.clone("clone");
    await clone.whenSettledAsync();
    for (const copy of [opened, clone]) expect(settingsOf(copy.findPlugin(GrassPlugin).handle)).toEqual(settingsOf(grass));
    const damaged = JSON.parse(text.replace('"density":90', '"density":1e9'));
    await expect(TerrainSystem.ParseAsync(damaged, host.scene)).rejects.toThrow(/density must be/);
});

test("it can be added to a clone that is still loading", async () => {
    const clone = (await create()).clone("clone");
    expect((await clone.addGrassAsync({ height: 0.2 })).height).toBe(0.2);
});
