import { describe, expect, test } from "@jest/globals";
import { sampleBlocks } from "../../src/core/voxel/blockSampler.js";
import { createBlockWorld } from "../../src/core/voxel/blockWorld.js";
import { cellSizeOf, generateVolume, meshSample } from "../../src/core/voxel/generateVolume.js";

const [STONE, DIRT, GRASS] = [1, 2, 3];
const LAYERS = { minY: -32, maxY: 61 };
const LEVELS = [0, 1, 2, 3, 4];
const PAIRS = LEVELS.flatMap((lod) => LEVELS.map((log) => ({ lod, log })));
const soil = (depth) => (depth < 0 ? 0 : depth === 0 ? GRASS : depth < 3 ? DIRT : STONE);

/** The topmost cell of each column in a square, from a stack of chunks that are four cells high. */
function topsOf(blockAt, levels, width) {
    const cell = cellSizeOf(levels);
    const generator = sampleBlocks(blockAt, LAYERS);
    const left = -cell * (width >> 1);
    const tops = Array.from({ length: width ** 2 }, (_, at) => {
        return { x: left + (at % width) * cell, z: left + Math.floor(at / width) * cell, y: NaN, id: 0 };
    });
    for (let bottom = LAYERS.minY; bottom < LAYERS.maxY; bottom += 4 * cell) {
        const size = { x: width, y: Math.min(4, Math.ceil((LAYERS.maxY - bottom) / cell)), z: width };
        const volume = generateVolume(generator, { x: left, y: bottom, z: left }, size, levels, LAYERS);
        tops.forEach((top, at) => {
            for (let y = 0; y < size.y; y++) {
                const id = volume.cells[volume.indexOf(at % width, y, Math.floor(at / width))];
                if (id !== 0) Object.assign(top, { y: bottom + (y + 1) * cell, id });
            }
        });
    }
    return tops;
}

describe.each(PAIRS)("LOD $lod with LOG $log", (levels) => {
    const cell = 2 ** Math.max(levels.lod, levels.log);
    const width = levels.lod - levels.log > 2 ? 2 : 6;
    const strays = (tops, heightAt, within) =>
        tops.filter(
            ({ x, y, z, id }) => id !== GRASS || !(Math.abs(y - 1 - heightAt(x + (cell >> 1), z + (cell >> 1))) <= within),
        );

    test("grass stays on top of hills, within a cell of its height", () => {
        expect([meshSample(levels) * 2 ** levels.log, cellSizeOf(levels)]).toEqual([cell, cell]);
        const heightAt = (x, z) => Math.floor(10 + 14 * Math.sin(x / 19) + 9 * Math.cos(z / 23));
        const tops = topsOf((x, y, z) => soil(heightAt(x, z) - y), levels, width);
        expect(strays(tops, heightAt, cell - 1)).toEqual([]);
    });

    test("a level floor of one block shows at any height, from the world's lowest to its highest", () => {
        const heights = [-32, -31, ...Array.from({ length: Math.min(cell, 8) }, (_, at) => (at * 5) % cell), -1, 31, 32, 60];
        for (const height of heights) {
            const tops = topsOf((_, y) => (y === height ? GRASS : 0), levels, 1);
            expect(strays(tops, () => height, cell)).toEqual([]);
        }
    });

    test.each([
        [0.1, 0, 1],
        [-0.4, 0.3, 1],
        [1, 1, 1],
        [1, 1, cell],
    ])("a floor that slopes by %d and %d, and is %i thick, has no hole", (alongX, alongZ, thickness) => {
        const heightAt = (x, z) => Math.floor(15.5 + alongX * x + alongZ * z);
        const floor = (x, y, z) => (y <= heightAt(x, z) && y > heightAt(x, z) - thickness ? GRASS : 0);
        const tops = topsOf(floor, levels, width).filter(({ x, z }) => Math.abs(heightAt(x + cell / 2, z + cell / 2) - 15) < 28);
        expect(tops.length).toBeGreaterThan(2);
        expect(strays(tops, heightAt, 2 * cell)).toEqual([]);
    });
});

test("a cliff under a coarse mesh grows no floating ledge", () => {
    const cliff = (x, y) => soil((x < 3 ? 41 : -1) - y);
    expect(topsOf(cliff, { lod: 3, log: 0 }, 2).map(({ y }) => y)).toEqual([40, 0, 40, 0]);
});

test("the generator is told the step, and its calls fall nearly eightfold with each LOG and not with LOD", () => {
    const layers = { minY: -512, maxY: 512 };
    const count = (lod, log) => {
        let [calls, wrongSteps] = [0, 0];
        const generator = sampleBlocks((_x, y, _z, step) => (calls++, (wrongSteps += +(step !== 2 ** log)), soil(-y)), layers);
        const cells = 32 >> lod;
        generateVolume(generator, { x: 0, y: -512, z: 0 }, { x: cells, y: 1024 >> lod, z: cells }, { lod, log }, layers);
        expect(wrongSteps).toBe(0);
        // For each block of the box and its margin.
        return calls / (1024 * ((cells + 2) << lod) ** 2);
    };
    expect([count(0, 0), count(2, 0)]).toEqual([1, 1]);
    for (const log of [1, 2, 3]) {
        expect(count(log, log) * 8 ** log).toBeGreaterThanOrEqual(1);
        // The rest is spent on finding tops and thin ground.
        expect(count(log, log) * 8 ** log).toBeLessThan(1 + 0.2 * 2 ** (log - 1) * log);
    }
});

test("the built-in world has mountains, overhangs or caves, and trees; and any part of it can be made alone", () => {
    const [generator, other] = [createBlockWorld(1), createBlockWorld(1)];
    const found = { ids: new Set(), highest: 0, roofs: 0, differences: 0 };
    for (let at = 0; at < 3000; at++) {
        const [x, z] = [((at * 617) % 3001) - 1500, ((at * 1499) % 2999) - 1500];
        const [whole, part] = [new Uint8Array(256), new Uint8Array(32)];
        generator(x, -32, z, 1, whole);
        other(x, 32 * (at % 4), z, 1, part);
        found.differences += part.filter((id, y) => id !== whole[32 + 32 * (at % 4) + y]).length;
        whole.forEach((id, y) => {
            found.ids.add(id);
            if (id !== 0 && y - 32 > found.highest) found.highest = y - 32;
            if (id === STONE && whole[y - 1] === 0) found.roofs++;
        });
    }
    expect(found.differences).toBe(0);
    expect([...found.ids].sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    expect(found.highest).toBeGreaterThan(120);
    expect(found.roofs).toBeGreaterThan(30);
});
