import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { createLandscape } from "../../src/core/generation/landscape.js";
import { TerrainSystem } from "../../src/index.js";
import { PLAIN } from "../editing/support.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";

const host = useNullScene();
const saveOf = (terrain) => JSON.parse(JSON.stringify(terrain.serialize()));

async function middleHeightAsync(terrain) {
    await terrain.addFocus(Vector3.Zero(), 4).whenReadyAsync();
    return terrain.getHeightAtCoordinates(0, 0);
}

test.each([
    [undefined, 2],
    [1, 1],
])("landscapeVersion %s gives version %d, through a new seed and a save", async (landscapeVersion, version) => {
    const terrain = await host.procedural({ width: 128, landscapeVersion }, PLAIN);
    await terrain.regenerateAsync({ seed: 3 });
    const expected = Math.fround(createLandscape(3, 128, {}, version)(0, 0, 2));
    expect(await middleHeightAsync(terrain)).toBe(expected);
    const save = saveOf(terrain);
    expect(save.terrain.source.generator).toBe(version);
    expect(await middleHeightAsync(await TerrainSystem.ParseAsync(save, host.scene))).toBe(expected);
    save.terrain.source.generator = 3;
    await expect(TerrainSystem.ParseAsync(save, host.scene)).rejects.toThrow(/version 3 of the built-in world/);
});

test("an unknown landscapeVersion is refused", async () => {
    const creating = host.procedural({ width: 128, landscapeVersion: "1" }, PLAIN);
    await expect(creating).rejects.toThrow('landscapeVersion must be 1 or 2; got "1"');
});

test("a save keeps the version of the default rules that it was made with", async () => {
    const terrain = await host.heightmap(grid(17, 17, (u) => 30 * u));
    const save = saveOf(terrain);
    expect((await TerrainSystem.ParseAsync(save, host.scene)).rules).toEqual(terrain.rules);

    delete save.terrain.defaultRules;
    const older = await TerrainSystem.ParseAsync(save, host.scene);
    expect(older.hasDefaultRules).toBe(true);
    expect(older.rules).toContainEqual({ soil: "rock", slope: [46, 90], blend: { slope: 7 }, ragged: 1 });
    expect((await older.clone("copy").whenLoadedAsync()).rules).toEqual(older.rules);

    save.terrain.defaultRules = 3;
    await expect(TerrainSystem.ParseAsync(save, host.scene)).rejects.toThrow(/version 3 of the default rules/);
});
