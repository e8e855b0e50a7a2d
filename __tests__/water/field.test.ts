// The field is plain arrays until it is uploaded, so it is checked here against shores whose shape is known.
import { FromHalfFloat } from "@babylonjs/core/Misc/textureTools.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { expect, test } from "@jest/globals";
import { MeshSource, TerrainSystem } from "../../src/index.js";
import { BOTTOMLESS, LEVEL_STEP } from "../../src/plugins/water/field/bakeWindow.js";
import { layoutFor } from "../../src/plugins/water/field/fieldLayout.js";
import { WaterField } from "../../src/plugins/water/field/waterField.js";
import { at, PLAIN } from "../editing/support.js";
import { contextOf } from "../support/context.js";
import { pause, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { createWorld } from "../voxel/support.js";
import { bodiesOf, lake } from "./bodies.js";

const host = useNullScene();

function fieldOf(terrain, seaLevel = 0, inland = []) {
    const context = contextOf(terrain);
    const layout = layoutFor(context.ground);
    const bodies = bodiesOf(terrain);
    for (const body of inland) bodies.add(body);
    const windows = [];
    const baked = [];
    const field = new WaterField(context, layout, { seaLevel, bodies, scale: { x: 1, y: 1, z: 1 } }, (index, texels) => {
        windows[index] = texels;
        baked.push(index);
    });
    return {
        field,
        /** Resolves to the windows that were baked. */
        async goTo(x, z) {
            field.follow({ x, y: 0, z });
            while (field.pending > 0) await pause();
            return baked.splice(0);
        },
        read(x, z, index = 0) {
            const column = Math.round((x - layout.originX) / layout.texelX / 2 ** index) & 255;
            const row = Math.round((z - layout.originZ) / layout.texelZ / 2 ** index) & 255;
            const start = 4 * (256 * row + column);
            const [depth, distance, steps, rest] = [...windows[index].subarray(start, start + 4)].map(FromHalfFloat);
            return { depth, distance, level: steps * LEVEL_STEP + rest };
        },
    };
}

test("a round island has its depth and its distance from the shore, and only what moves or changes is baked again", async () => {
    const cone = (column, row) => (50 - Math.hypot(column - 256, row - 256)) / 10;
    const terrain = await host.heightmap(grid(513, 513, cone), { width: 512 }, PLAIN);
    const { field, goTo, read } = fieldOf(terrain);
    expect(await goTo(0, 0)).toEqual([2, 1, 0]);
    for (const [x, z] of [
        [60, 0],
        [-44, 52],
        [20, -68],
        [0, 40],
    ]) {
        const distance = Math.hypot(x, z) - 50;
        for (const index of [0, 1, 2]) {
            expect(read(x, z, index).depth).toBeCloseTo(distance / 10, 2);
            expect(Math.abs(read(x, z, index).distance / distance - 1)).toBeLessThan(0.1);
        }
    }
    expect(await goTo(15, 0)).toEqual([]);
    expect(await goTo(30, 0)).toEqual([0]);
    field.follow({ x: 250, y: 0, z: 0 });
    expect(field.finestWindow).toBe(2);
    expect(await goTo(250, 0)).toEqual([1, 0]);
    expect([field.finestWindow, read(270, 0).depth]).toEqual([0, BOTTOMLESS]);

    await terrain.sculptAsync({ mode: "raise", center: at(60, 0, 0), radius: 6, amount: 5 });
    field.invalidate(true, { minX: 54, maxX: 66, minZ: -6, maxZ: 6 });
    expect(await goTo(250, 0)).toEqual([2, 1]);
    expect(read(60, 0, 1).depth).toBeCloseTo(-terrain.getHeightAtCoordinates(60, 0), 2);
});

test("a high lake keeps its level to the centimetre, and floods nothing beyond its bounds", async () => {
    const crater = (column, row) => 2010 - Math.abs(Math.max(Math.abs(column - 32), Math.abs(row - 32)) - 10);
    const terrain = await host.heightmap(grid(65, 65, crater), { width: 64 }, PLAIN);
    const { goTo, read } = fieldOf(terrain, 0, [lake(0, 0, 9, 2008.37)]);
    await goTo(0, 0);
    expect(read(0, 0).level).toBeCloseTo(2008.37, 1.7);
    expect(read(0, 0).depth).toBeCloseTo(8.37, 1.7);
    expect(read(5, 0).distance).toBeCloseTo(3.37, 1.7);
    expect(read(10, 0).level).toBeCloseTo(2008.37, 1.7);
    expect([read(11, 0).level, read(14, 0).level]).toEqual([0, 0]);
});

test("an endless world has a field far from its origin", async () => {
    const terrain = await host.procedural({ width: Infinity, viewDistance: 300, height: (x) => (x + 500000) / 4 }, PLAIN);
    const { goTo, read } = fieldOf(terrain);
    await goTo(-500000, -70000);
    expect(read(-500012, -70000)).toEqual({ depth: 3, distance: 12, level: 0 });
});

test("meshes and blocks take their heights from the chunks that are drawn", async () => {
    host.look([0, 30, -30], [0, 0, 0]);
    const dome = MeshBuilder.CreateSphere("dome", { diameter: 40, segments: 16 }, host.scene);
    const terrain = await TerrainSystem.CreateAsync("dome", { source: new MeshSource([dome]), ...PLAIN }, host.scene);
    await host.settle(terrain);
    const ofMesh = fieldOf(terrain, 16);
    await ofMesh.goTo(0, 0);
    expect(ofMesh.read(0, 0, 3).depth).toBeCloseTo(-4, 0.5);
    expect(ofMesh.read(16, 0, 3).depth).toBeCloseTo(4, 0);
    expect(ofMesh.read(19, 19, 3).depth).toBe(BOTTOMLESS);

    const { terrain: blocks } = await createWorld(host.scene, { generate: (x, y) => Number(y < (x < 0 ? -3 : 2)) });
    await host.settle(blocks);
    const ofBlocks = fieldOf(blocks, 0.5);
    await ofBlocks.goTo(0, 0);
    expect([ofBlocks.read(-0.5, 0.5).depth, ofBlocks.read(0.5, 0.5).depth]).toEqual([3.5, -1.5]);
});
