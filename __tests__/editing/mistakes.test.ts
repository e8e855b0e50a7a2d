import { expect, test } from "@jest/globals";
import { HeightmapSource } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { at, PLAIN } from "./support.js";

const host = useNullScene();
const level = grid(33, 33, () => 10);
const disc = { center: at(0, 0, 0), radius: 5 };

test("every tool refuses an option that it does not have, and names the nearest that it has", async () => {
    const terrain = await host.heightmap(level, {}, PLAIN);
    const points = [at(0, 0, 0), at(9, 0, 0)];
    for (const [tool, options, unknown, nearest] of [
        ["sculptAsync", { ...disc, mode: "raise" }, "ammount", "amount"],
        ["sculptAsync", { ...disc, mode: "raise" }, "centre", "center"],
        ["paintAsync", { ...disc, soil: "sand" }, "strenght", "strength"],
        ["erodeAsync", disc, "talus", "talusAngle"],
        ["stampAsync", { center: disc.center, heightmap: new HeightmapSource(level) }, "rotate", "rotation"],
        ["flattenPathAsync", { points, width: 3 }, "shoulders", "shoulder"],
    ] as any[])
        await expect(terrain[tool]({ ...options, [unknown]: 1 })).rejects.toThrow(
            new RegExp(`${tool}.*"${unknown}".*"${nearest}"`),
        );
    await expect(terrain.flattenPathAsync({ points, width: 3, soil: "sand" })).rejects.toThrow('unknown option "soil"');
    for (const name of ["strength", "height"])
        await expect(terrain.sculptAsync({ ...disc, mode: "raise", [name]: 1 })).rejects.toThrow(
            new RegExp(`unknown option "${name}".*amount`),
        );
    expect(terrain.canUndo).toBe(false);
});

test("options that came through JSON or a message do as well as the originals", async () => {
    const terrain = await host.heightmap(level, {}, PLAIN);
    const sent = (options) => JSON.parse(JSON.stringify(options));
    await terrain.sculptAsync(sent({ mode: "flatten", center: at(-8, 12, 3), radius: 4 }));
    await terrain.flattenPathAsync(structuredClone({ points: [at(8, 7, -9), at(8, 7, 9)], width: 3 }));
    await terrain.paintAsync({ soil: "sand", center: { x: 0, y: 0, z: -8 }, radius: 4 });
    expect([terrain.getHeightAtCoordinates(-8, 3), terrain.getHeightAtCoordinates(8, 0)]).toEqual([12, 7]);
    expect(terrain.getSoilAtCoordinates(0, -8)).toBe("sand");
});

test("a stamp with offsets, which it could not show, is refused", async () => {
    const terrain = await host.heightmap(level, {}, PLAIN);
    const heightmap = new HeightmapSource(level, { offsets: { values: Array(12).fill(1), columns: 2, rows: 2 } });
    await expect(terrain.stampAsync({ heightmap, center: disc.center })).rejects.toThrow("cannot have offsets");
});

test("a stamp with a cellSize, which would refine nothing, is refused", async () => {
    const terrain = await host.heightmap(level, {}, PLAIN);
    const heightmap = new HeightmapSource(level, { cellSize: 0.1 });
    await expect(terrain.stampAsync({ heightmap, center: disc.center })).rejects.toThrow("cellSize to the terrain's source");
});

test("paint that would lay nothing, or both lay and erase, is refused", async () => {
    const terrain = await host.heightmap(level, {}, PLAIN);
    for (const options of [{ tint: null }, { erase: 0 }, { erase: null }, { soil: "sand", erase: 1 }])
        await expect(terrain.paintAsync({ ...disc, ...options })).rejects.toThrow("Paint needs a soil");
    expect(terrain.canUndo).toBe(false);
});
