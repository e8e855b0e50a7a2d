import { expect, test } from "@jest/globals";
import { paintLayerOf } from "../../src/core/edit/paintLayer.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { createWorld, GOLD, STONE, TURF } from "../voxel/support.js";
import { at, PLAIN } from "./support.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
const openFlat = (options = {}) => host.heightmap(grid(33, 33, () => 0), {}, { ...PLAIN, ...options }); // prettier-ignore
const editsOf = (terrain) => terrain.serialize().terrain.edits;

/** Plays "(" and ")" as the ends of a stroke, "e" as a raise of 1 m, and "u" as an undo. Returns the height after each further undo. */
async function heightsWhenUndone(script) {
    const terrain = await openFlat();
    for (const letter of script) {
        if (letter === "(") terrain.beginStroke();
        if (letter === ")") terrain.endStroke();
        if (letter === "e") void terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 4 });
        if (letter === "u") void terrain.undoAsync();
    }
    const heights: number[] = [];
    while (await terrain.undoAsync()) heights.push(terrain.getHeightAtCoordinates(0, 0));
    return heights;
}

test.each([
    ["a missed end merges no later stroke or edit", "(ee(ee)(e)ee", [6, 5, 4, 2, 0]],
    ["a stray end does nothing", "e))(ee))e", [3, 1, 0]],
    ["a stroke goes on after an undo within it", "e(eeuee)e", [3, 1, 0]],
])("%s", async (_, script, heights) => {
    expect(await heightsWhenUndone(script)).toEqual(heights);
});

test("with no memory for history, the latest paint and the latest blocks can still be undone", async () => {
    const flat = await openFlat({ historyMB: 0 });
    for (const soil of ["sand", "rock"]) await flat.paintAsync({ soil, center: at(0, 0, 0), radius: 4, hardness: 1 });
    expect([await flat.undoAsync(), await flat.undoAsync(), flat.getSoilAtCoordinates(0, 0)]).toEqual([true, false, "sand"]);
    const { terrain, source, focusOn } = await createWorld(host.scene, {}, { historyMB: 0 });
    await focusOn(0, 0);
    await source.fillAsync(at(-9, -1, -9), at(9, 3, 9), GOLD);
    expect([await terrain.undoAsync(), editsOf(terrain)]).toEqual([true, {}]);
});

test("blocks that are undone after a new seed are the new world's", async () => {
    const generate = (_x, y, _z, params) => (y < 0 ? params.id : 0);
    const { terrain, source, focusOn } = await createWorld(host.scene, { generate, params: { id: STONE } });
    await focusOn(0, 0);
    const blocks = () => [0, 1].map((x) => source.getBlock(x, -1, 0));
    await source.setBlocksAsync([{ x: 0, y: -1, z: 0, id: GOLD }]);
    await source.setBlocksAsync([{ x: 1, y: -1, z: 0, id: 0 }]);
    await terrain.undoAsync();
    await terrain.regenerateAsync({ params: { id: TURF } });
    const seen = [blocks()];
    for (const way of ["redo", "undo", "undo", "redo"]) {
        await terrain[`${way}Async`]();
        seen.push(blocks());
    }
    expect(seen).toEqual([[GOLD, TURF], [GOLD, 0], [GOLD, TURF], [TURF, TURF], [GOLD, TURF]]); // prettier-ignore
});

test("paint is undone and redone after a new seed", async () => {
    const terrain = await host.procedural({ width: 128, height: (_x, _z, _params, { seed }) => seed }, PLAIN);
    await terrain.addFocus(at(0, 0, 0), 10).whenReadyAsync();
    for (const soil of ["sand", "rock"]) await terrain.paintAsync({ soil, center: at(0, 0, 0), radius: 4, hardness: 1 });
    await terrain.regenerateAsync({ seed: 40 });
    await terrain.undoAsync();
    expect(terrain.getSoilAtCoordinates(0, 0)).toBe("sand");
    await terrain.redoAsync();
    expect(terrain.getSoilAtCoordinates(0, 0)).toBe("rock");
});

test("clearing blocks is one step, and reaches ground that is not loaded", async () => {
    const { terrain, source, focusOn } = await createWorld(host.scene);
    const [, far] = [await focusOn(0, 0), await focusOn(500, 0)];
    for (const x of [0, 500]) await source.fillAsync(at(x, -1, 0), at(x, 0, 0), GOLD);
    far.dispose();
    const saved = editsOf(terrain);
    const { edits, ground } = contextOf(terrain);
    await edits.runAsync((history) => ground.edits.blocks!.clearAsync(history));
    expect([editsOf(terrain), ground.edits.blocks!.blocks.edits.bricks.size]).toEqual([{}, 0]);
    await focusOn(500, 0);
    const blocks = () => [0, 500].flatMap((x) => [source.getBlock(x, -1, 0), source.getBlock(x, 0, 0)]);
    expect(blocks()).toEqual([TURF, 0, TURF, 0]);
    await terrain.undoAsync();
    expect([blocks(), editsOf(terrain)]).toEqual([[GOLD, GOLD, GOLD, GOLD], saved]);
    await terrain.undoAsync();
    expect(blocks()).toEqual([GOLD, GOLD, TURF, 0]);
});

test("erased and cleared paint leaves the save, and comes back with an undo", async () => {
    const terrain = await openFlat();
    const brush = { center: at(0, 0, 0), radius: 4 };
    await terrain.paintAsync({ ...brush, soil: "sand" });
    const saved = editsOf(terrain);
    const { edits, soils, ground } = contextOf(terrain);
    const clearAsync = () => edits.runAsync((history) => paintLayerOf(soils, ground.events).clear(history));
    for (const removeAsync of [() => terrain.paintAsync({ ...brush, erase: true }), clearAsync]) {
        await removeAsync();
        expect([editsOf(terrain), terrain.getSoilAtCoordinates(0, 0)]).toEqual([{}, "loam"]);
        await terrain.undoAsync();
        expect([editsOf(terrain), terrain.getSoilAtCoordinates(0, 0)]).toEqual([saved, "sand"]);
    }
});
