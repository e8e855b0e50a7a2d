import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { TerrainError, TerrainSystem } from "../../src/index.js";
import { census, useNullScene } from "../support/nullScene.js";
import { grid, rough } from "../support/terrains.js";

const host = useNullScene();
const create = (options) => host.heightmap(grid(9, 9, rough), {}, options);
const savedOf = (terrain) => JSON.parse(JSON.stringify(terrain.serialize()));

test("options win over the preset, and those left undefined do not", async () => {
    const terrain = await create({
        preset: "low",
        pixelError: 2,
        secondScale: 1,
        texelPixels: undefined,
        shadows: { range: 90 },
    });
    expect([terrain.pixelError, terrain.secondScale, terrain.texelPixels, terrain.soilTextureSize]).toEqual([2, 1, 6, 256]);
    expect(savedOf(terrain).terrain.shadows).toEqual({ mapSize: 512, numCascades: 2, range: 90 });
});

test("the default preset changes nothing", async () => {
    const { settings, shadows } = savedOf(await create({ preset: "default" })).terrain;
    expect([settings, shadows]).toEqual([{}, undefined]);
});

test("the preset, and a setting put back to its default, survive a save and a clone on a server", async () => {
    const sun = new DirectionalLight("sun", new Vector3(1, -1, 0), host.scene);
    const terrain = await create({ preset: "low", sun });
    terrain.pixelError = 2;
    const saved = savedOf(terrain);
    for (const copy of [await TerrainSystem.ParseAsync(saved, host.scene), await terrain.clone("copy").whenLoadedAsync()]) {
        expect([copy.pixelError, copy.memoryBudgetMB]).toEqual([2, 64]);
        expect(savedOf(copy).terrain).toEqual(saved.terrain);
    }
});

test("the low preset draws fewer triangles in less memory", async () => {
    host.look([0, 400, -700], [0, 0, 0]);
    const stats = [];
    for (const preset of ["default", "low"]) {
        const terrain = await host.heightmap(
            grid(129, 129, (u, v) => 4 * rough(4 * u, 4 * v)),
            { width: 1000 },
            { preset },
        );
        stats.push(await host.settle(terrain));
        terrain.dispose();
    }
    expect(stats[1].triangles).toBeGreaterThan(0);
    expect(stats[1].triangles).toBeLessThan(stats[0].triangles);
    expect(stats[1].geometryBytes).toBeLessThan(stats[0].geometryBytes);
});

test.each([
    [{ preset: "phone" }, /preset must be one of "default", "low"; got "phone"/],
    [{ preset: "constructor" }, /preset must be/],
    [{ shadows: true }, /shadows must be an object.*A sun switches/],
    [{ preset: "low", shadows: { numCascades: 1 } }, /numCascades must be one of 2, 3, 4/],
    [{ shadows: { mapSize: 0 } }, /mapSize must be/],
])("%j is refused, and leaves nothing", async (options, message) => {
    const before = census(host.scene);
    const error = await create(options).catch((error) => error);
    expect(error).toBeInstanceOf(TerrainError);
    expect(error.message).toMatch(message);
    expect(census(host.scene)).toEqual(before);
});
