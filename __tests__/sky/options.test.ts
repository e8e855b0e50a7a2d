import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, test } from "@jest/globals";
import { TerrainSystem } from "../../src/index.js";
import { contextOf } from "../../src/plugins/contextOf.js";
import { SkyPlugin } from "../../src/plugins/sky/skyPlugin.js";
import { cloudFieldAt, thresholdOf } from "../../src/plugins/weather/cloudField.js";
import { weatherPanel } from "../../src/plugins/weather/inspector.js";
import { windOf } from "../../src/plugins/weather/wind.js";
import { census, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";

const host = useNullScene();
const createSun = () => new DirectionalLight("sun", new Vector3(-1, -2, 1), host.scene);
const create = (options = {}) =>
    host.heightmap(
        grid(9, 9, () => 0),
        { width: 64 },
        options,
    );
const reopen = (save) => TerrainSystem.ParseAsync(JSON.stringify(save), host.scene, "");

test("in Node the sky draws nothing, and a save holds it and the weather", async () => {
    const sun = createSun();
    const terrain = await create({ sun });
    const before = census(host.scene);
    const colors = { zenith: new Color3(0, 0, 1), horizon: new Color3(1, 0.5, 0) };
    const sky = await terrain.addSkyAsync({ hour: 17, haze: 2, colors });
    expect(await terrain.addSkyAsync({ dome: false })).toBe(sky);
    Object.assign(terrain.weather, { wind: new Vector3(1, 0, -7), snow: 0.5 });
    await terrain.whenSettledAsync();
    expect(census(host.scene)).toEqual(before);

    const save = terrain.serialize();
    terrain.dispose();
    expect(sun.direction.asArray()).toEqual([-1, -2, 1]);
    const opened = await reopen(save);
    expect(opened.sky).toMatchObject({ hour: 17, haze: 2, dome: false, lighting: true, colors });
    expect(opened.weather).toMatchObject({ clouds: 0.3, wetness: 0, snow: 0.5 });
    expect(opened.weather.wind.asArray()).toEqual([1, 0, -7]);
    expect([sun.diffuse.asArray(), sun.intensity]).toEqual([[1, 1, 1], 1]);
});

test("the hour turns the sun in the world, and gives way to the host's own turn", async () => {
    const sun = createSun();
    sun.parent = new TransformNode("rig", host.scene);
    (sun.parent as TransformNode).rotation.z = 1;
    const terrain = await create({ sun });
    const sky = await terrain.addSkyAsync({ hour: 6 });
    sun.computeTransformedInformation();
    expect(Vector3.Distance(sun.transformedDirection, new Vector3(-1, 0, 0))).toBeLessThan(1e-6);

    sun.parent = null;
    sun.direction = new Vector3(1, 0, 0);
    expect(sky.hour).toBeCloseTo(18);
    expect(terrain.serialize().terrain.plugins["terrain.sky"].data.hour).toBeUndefined();
    sky.dispose();
    expect(sun.direction.asArray()).toEqual([1, 0, 0]);
    expect(terrain.sky).toBeUndefined();
});

test("a sky brings clouds only until the user has set them", async () => {
    const terrain = await create();
    const first = await terrain.addSkyAsync();
    expect(terrain.weather.clouds).toBe(0.3);
    first.dispose();
    expect(terrain.weather.clouds).toBe(0);
    terrain.weather.clouds = 0;
    const second = await terrain.addSkyAsync();
    first.dispose();
    expect([terrain.weather.clouds, terrain.sky === second]).toEqual([0, true]);
});

test("bad values are refused, and change nothing", async () => {
    const terrain = await create();
    await expect(terrain.addSkyAsync({ hase: 1 })).rejects.toThrow('The nearest that it has is "haze"');
    await expect(terrain.addSkyAsync({ haze: 2, hour: 25 })).rejects.toThrow("hour must be a number from 0 to 24; got 25.");
    await expect(terrain.addSkyAsync({ colors: { zenith: "blue" } })).rejects.toThrow("colors.zenith must be a Color3");
    expect(terrain.sky).toBeUndefined();
    const sky = await terrain.addSkyAsync();
    expect(() => (sky.dome = "yes")).toThrow('dome must be one of "auto", true, false');
    expect(() => (terrain.weather.snow = NaN)).toThrow("snow must be a number from 0 to 1; got NaN.");
    expect(() => (terrain.weather.wind = 5)).toThrow("wind must be a finite Vector3");
    expect([sky.dome, terrain.weather.snow, terrain.weather.wind.x]).toEqual(["auto", 0, 4]);

    const save = terrain.serialize();
    save.terrain.plugins["terrain.sky"].data.haze = -1;
    await expect(reopen(save)).rejects.toThrow("haze must be a number");
});

test("a wind that was not a number for a frame does not spoil later frames", async () => {
    const terrain = await create();
    const wind = windOf(contextOf(terrain));
    terrain.weather.wind.x = NaN;
    wind.advance(1);
    terrain.weather.wind.x = 3;
    wind.advance(1);
    expect(wind.drift.x).toBe(3);
});

test("the Inspector's rows change the sky and the weather", async () => {
    const terrain = await create();
    const sky = await terrain.addSkyAsync();
    const rows: any[] = [...terrain.findPlugin(SkyPlugin).inspect(), ...weatherPanel.sections[0].rows(contextOf(terrain), null)];
    const changes = { Hour: 20, Dome: "false", Haze: 3, Snow: 0.25, "Wind along z (m/s)": -9 };
    for (const [label, value] of Object.entries(changes)) rows.find((row) => row.label === label).change(value);
    expect([sky.hour, sky.dome, sky.haze, terrain.weather.snow, terrain.weather.wind.z]).toEqual([20, false, 3, 0.25, -9]);
    await terrain.whenSettledAsync();
});

test.each([0, 0.1, 0.35, 0.7, 1])("a cover of %d puts clouds over that share of the land", (cover) => {
    let covered = 0;
    for (let at = 0; at < 100 ** 2; at++)
        covered += +(cloudFieldAt((at % 100) / 100, Math.floor(at / 100) / 100) > thresholdOf(cover));
    expect(Math.abs(covered / 100 ** 2 - cover)).toBeLessThan(0.04);
});

test("a sun that two skies have turned goes back when the last of them is disposed", async () => {
    const sun = createSun();
    const terrain = await create({ sun });
    await terrain.addSkyAsync({ hour: 8 });
    const clone = await terrain.clone("clone").whenLoadedAsync();
    terrain.dispose();
    expect(clone.sky.hour).toBe(8);
    clone.dispose();
    expect(sun.direction.asArray()).toEqual([-1, -2, 1]);
});

test("a save with damaged weather is refused, and starts nothing", async () => {
    const terrain = await create();
    terrain.weather.clouds = 0.5;
    await terrain.whenSettledAsync();
    const save = terrain.serialize();
    const entry = save.terrain.plugins["terrain.weather"];
    const { data } = entry;
    const cases = [
        [{ ...data, snow: 7 }, "snow must be a number from 0 to 1; got 7."],
        [{ ...data, wind: [1, 2] }, "wind must be"],
        ["rain", "wind must be"],
        [null, "wind must be"],
    ];
    for (const [damaged, message] of cases) {
        entry.data = damaged;
        await expect(reopen(save)).rejects.toThrow(message);
    }
});

test("a save names the weather only once it has been changed", async () => {
    const terrain = await create();
    windOf(contextOf(terrain)).advance(1);
    expect(terrain.serialize().terrain.plugins).toBeUndefined();
    terrain.weather.wind.x = 0;
    expect((await reopen(terrain.serialize())).weather.wind.asArray()).toEqual([0, 0, 2]);
});

test("a sun that is made after the sky is turned to its hour", async () => {
    const terrain = await create();
    const sky = await terrain.addSkyAsync({ hour: 6 });
    const sun = createSun();
    expect(sky.hour).toBe(6);
    host.look([0, 9, -9], [0, 0, 0]);
    await host.settle(terrain);
    expect(Vector3.Distance(sun.direction, new Vector3(-1, 0, 0))).toBeLessThan(1e-6);
    sky.dispose();
    expect(sun.direction.asArray()).toEqual([-1, -2, 1]);
});

test("with no sun, a disposed sky's hour is undone too", async () => {
    const terrain = await create();
    (await terrain.addSkyAsync({ hour: 2 })).dispose();
    expect((await terrain.addSkyAsync()).hour).toBe(15);
});
