// Sculpting is a layer over the source, and follows it.
import { expect, test } from "@jest/globals";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { HeightmapSource } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, hash } from "../support/terrains.js";
import { createWorld, GOLD } from "../voxel/support.js";
import { at, hills, PLAIN, reopenAsync, survey } from "./support.js";

const host = useNullScene();
const heightsOf = (terrain, ...places) => places.map(([x, z]) => terrain.getHeightAtCoordinates(x, z));
const block = new HeightmapSource(
    grid(3, 3, () => 2),
    { width: 12 },
);

test.each([undefined, 0.5])("a map that is exported again 15 m higher takes its edits along (cellSize: %s)", async (cellSize) => {
    const folder = mkdtempSync(`${tmpdir()}/riding-`);
    const exportMap = (lift) => writeFileSync(`${folder}/map.r32`, grid(129, 129, (u, v) => 50 + lift + hash(u, v)).heights);
    exportMap(0);
    const terrain = await host.heightmap(`${folder}/map.r32`, { cellSize }, PLAIN);
    const disc = (x, z, y = 0) => ({ center: at(x, y, z), radius: 8 });
    await terrain.sculptAsync({ mode: "raise", ...disc(-40, -40) });
    await terrain.sculptAsync({ mode: "lower", ...disc(-40, 0) });
    await terrain.sculptAsync({ mode: "smooth", ...disc(-40, 40) });
    await terrain.erodeAsync(disc(0, -40));
    await terrain.stampAsync({ heightmap: block, center: at(0, 0, 0) });
    await terrain.stampAsync({ heightmap: block, center: at(0, 0, 40), mode: "max" });
    await terrain.sculptAsync({ mode: "flatten", ...disc(40, -40, 55) });
    await terrain.stampAsync({ heightmap: block, center: at(40, 55, 0), mode: "set" });
    await terrain.flattenPathAsync({ points: [at(30, 53, 40), at(50, 53, 40)], width: 4 });
    await terrain.sculptAsync({ mode: "hole", ...disc(20, 20) });
    const places = [-40, 0, 40].flatMap((x) => [-40, 0, 40].map((z) => [x, z]));
    const before = heightsOf(terrain, ...places);

    exportMap(15);
    const again = await reopenAsync(terrain, host.scene, `${folder}/`);
    rmSync(folder, { recursive: true });
    const lifts = heightsOf(again, ...places).map((height, index) => Math.round(1000 * (height - before[index])) / 1000);
    expect(lifts).toEqual([15, 15, 15, 15, 15, 15, 0, 0, 0]);
    expect(again.getHeightAtCoordinates(20, 20)).toBeUndefined();
    // The levelled yard's bank still reaches the ground round it with no cliff.
    const bank = heightsOf(again, ...[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((step) => [40 + step, -40]));
    expect(Math.max(...bank.slice(1).map((height, step) => height - bank[step]))).toBeLessThan(5.5);
});

const plateau = (x, z, _params, { seed }) => 64 * seed + Math.sin(x / 9) * Math.cos(z / 7);

test.each([
    ["generated", { width: Infinity, viewDistance: 64 }],
    ["eroded", { width: 128, cellSize: 1, erosion: true }],
])("edits on %s ground ride on a new seed, and can still be undone and redone", async (_name, options) => {
    const open = async (seed) => {
        const terrain = await host.procedural({ height: plateau, seed, ...options }, PLAIN);
        await terrain.addFocus(at(0, 0, 0), 50).whenReadyAsync();
        return terrain;
    };
    const [terrain, fresh] = [await open(1), await open(2)];
    const raise = { mode: "raise", center: at(0, 0, 0), radius: 10, amount: 0.5 };
    await terrain.sculptAsync(raise);
    await terrain.sculptAsync({ mode: "flatten", center: at(20, 70, 20), radius: 6 });
    await terrain.regenerateAsync({ seed: 2 });
    expect(heightsOf(terrain, [0, 0], [20, 20])).toEqual([expect.closeTo(fresh.getHeightAtCoordinates(0, 0) + 0.5, 4), 70]);

    const edited = survey(terrain);
    expect([await terrain.undoAsync(), await terrain.undoAsync()]).toEqual([true, true]);
    expect(survey(terrain)).toEqual(survey(fresh));
    await terrain.redoAsync();
    await terrain.redoAsync();
    expect(survey(terrain)).toEqual(edited);
});

test("a yard that is levelled a little at a time, as the Inspector does it, stays level", async () => {
    const terrain = await host.procedural({ height: plateau, width: 128 }, PLAIN);
    await terrain.addFocus(at(0, 0, 0), 20).whenReadyAsync();
    for (let dab = 0; dab < 12; dab++)
        await terrain.sculptAsync({ mode: "flatten", center: at(0, 66, 0), radius: 10, amount: 0.3 });
    await terrain.regenerateAsync({ seed: 2 });
    expect(heightsOf(terrain, [0, 0], [3, 2], [-4, 1])).toEqual([66, 66, 66]);
});

const withPit = (u, v) => (Math.hypot(u - 74, v - 64) < 3 ? NaN : hills(u, v));

async function editEveryWayAsync(terrain) {
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 15, amount: 7.3 });
    await terrain.sculptAsync({ mode: "flatten", center: at(-5, 40, 5), radius: 9 });
    await terrain.sculptAsync({ mode: "fill", center: at(10, 0, 0), radius: 5 });
    await terrain.sculptAsync({ mode: "hole", center: at(0, 0, -8), radius: 3 });
}

test("restoring gives back the source exactly, holes too, after a save as well, and leaves nothing to save", async () => {
    const first = await host.heightmap(grid(129, 129, withPit), {}, PLAIN);
    const bare = survey(first);
    await editEveryWayAsync(first);
    for (const terrain of [await reopenAsync(first, host.scene), first]) {
        const edited = survey(terrain);
        await terrain.sculptAsync({ mode: "restore", center: at(0, 0, 0), radius: 40 });
        expect(survey(terrain)).toEqual(bare);
        expect(terrain.serialize().terrain.edits).toEqual({});
        await terrain.undoAsync();
        expect(survey(terrain)).toEqual(edited);
    }
});

test("restoring fades towards its rim, and moves the ground by no more than its amount", async () => {
    const terrain = await host.heightmap(
        grid(129, 129, () => 10),
        {},
        PLAIN,
    );
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 60, amount: 8, hardness: 1 });
    await terrain.sculptAsync({ mode: "restore", center: at(-30, 0, 0), radius: 20 });
    await terrain.sculptAsync({ mode: "restore", center: at(30, 0, 0), radius: 20, amount: 3 });
    expect(heightsOf(terrain, [-30, 0], [-15, 0], [0, 0], [30, 0])).toEqual([10, 14, 18, 15]);
});

test.each(["a heightmap", "generated ground that is not in memory"])("clearing all edits of %s is one step", async (kind) => {
    const terrain = await (kind === "a heightmap"
        ? host.heightmap(grid(129, 129, withPit), {}, PLAIN)
        : host.procedural({ height: plateau, width: Infinity, viewDistance: 64 }, PLAIN));
    const surveyAsync = async () => {
        const focus = terrain.addFocus(at(0, 0, 0), 50);
        await focus.whenReadyAsync();
        const found = survey(terrain);
        focus.dispose();
        return found;
    };
    const bare = await surveyAsync();
    await editEveryWayAsync(terrain);
    await terrain.paintAsync({ soil: "sand", center: at(-15, 0, -15), radius: 9 });
    const edited = await surveyAsync();
    await terrain.clearEditsAsync();
    expect([await surveyAsync(), terrain.serialize().terrain.edits]).toEqual([bare, {}]);
    await terrain.undoAsync();
    expect(await surveyAsync()).toEqual(edited);
    await terrain.redoAsync();
    expect(await surveyAsync()).toEqual(bare);
});

test("clearing all edits of a voxel world is one step", async () => {
    const { terrain } = await createWorld(host.scene, { viewDistance: 16, minY: -8, maxY: 8 });
    const { source } = terrain;
    await terrain.addFocus(at(0, 0, 0), 20).whenReadyAsync();
    const blocks = () => [source.getBlock(1, 3, 1), source.getBlock(-9, -1, 4)];
    const generated = blocks();
    await source.setBlockAsync(1, 3, 1, GOLD);
    await source.setBlockAsync(-9, -1, 4, 0);
    await terrain.clearEditsAsync();
    expect([blocks(), terrain.serialize().terrain.edits]).toEqual([generated, {}]);
    await terrain.undoAsync();
    expect(blocks()).toEqual([GOLD, 0]);
});
