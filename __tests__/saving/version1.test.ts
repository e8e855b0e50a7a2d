// version1.json was saved by the first version of the format. It must always open, so it is never written again.
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { TerrainSystem } from "../../src/index.js";
import { at } from "../editing/support.js";
import { useNullScene } from "../support/nullScene.js";
import { flat } from "../voxel/support.js";

const host = useNullScene();
const saves = JSON.parse(readFileSync("__tests__/saving/version1.json", "utf8"));

async function openAsync(name) {
    const terrain: any = await TerrainSystem.ParseAsync(saves[name], host.scene, "", { height: (x) => x / 4, generate: flat });
    await terrain.addFocus(at(0, 0, 0), 30).whenReadyAsync();
    return terrain;
}

test.each([
    ["heightmap", (x, z) => 100 + (32 + x / 2) / 4 + (24 - z / 2) / 2],
    ["generated", (x) => 100 + x / 4],
])("heights, holes and paint: %s", async (name, unedited: any) => {
    const terrain = await openAsync(name);
    const ask = (x, z) => [terrain.getHeightAtCoordinates(x, z), terrain.getSoilAtCoordinates(x, z)];
    expect([ask(-10, 10), ask(20, 10), ask(10, -20), ask(-10, -10), terrain.pixelError]).toEqual([
        [150, "rock"],
        [undefined, undefined],
        [unedited(10, -20), "sand"],
        [unedited(-10, -10), "loam"],
        3,
    ]);
    await terrain.sculptAsync({ mode: "fill", center: at(20, 0, 10), radius: 6 });
    expect(terrain.getHeightAtCoordinates(20, 10)).toBe(unedited(20, 10));
});

test("blocks", async () => {
    const { source } = await openAsync("voxels");
    const places = [[-2, 1, 3], [1, 2, 3], [1, 2, 4], [5, -1, -7], [5, -1, -6]]; // prettier-ignore
    expect(places.map((place) => source.getBlock(...place))).toEqual([3, 3, 0, 0, 2]);
});
