import { describe, expect, test } from "@jest/globals";
import { createNoise2D } from "simplex-noise";
import { createRandom } from "../../src/core/generation/arithmetic.js";
import { erode, type ErosionGrid, validateErosionOptions } from "../../src/core/generation/erosion.js";
import { TerrainError } from "../../src/core/terrainError.js";
import { checksum, largest, mean } from "./measures.js";

/** A square `width` metres across, centred on the origin. */
function gridOf(height: (x: number, z: number) => number, width: number, columns: number, rows = columns): ErosionGrid {
    const cellX = width / (columns - 1);
    const cellZ = width / (rows - 1);
    const heights = new Float32Array(columns * rows).map((_, at) =>
        height((at % columns) * cellX - width / 2, Math.floor(at / columns) * cellZ - width / 2),
    );
    return { heights, columns, rows, cellX, cellZ };
}

const noise = createNoise2D(createRandom(3));
const hills = (x: number, z: number) =>
    [1, 2, 4, 8, 16].reduce((sum, k) => sum + (70 / k) * noise((x * k) / 900 + k, (z * k) / 900), 0);

/** Applies `measure` to each sample off the border. */
function inner({ columns, rows }: ErosionGrid, measure: (at: number) => number): number[] {
    return Array.from({ length: (columns - 2) * (rows - 2) }, (_, k) =>
        measure((Math.floor(k / (columns - 2)) + 1) * columns + (k % (columns - 2)) + 1),
    );
}

/** How far each sample lies below its lowest neighbour, or with a `sign` of -1, above its highest. */
function pitDepths(grid: ErosionGrid, sign = 1): number[] {
    const { heights, columns: n } = grid;
    return inner(grid, (at) =>
        Math.min(...[1, -1, n, -n, n + 1, n - 1, 1 - n, -1 - n].map((offset) => sign * (heights[at + offset] - heights[at]))),
    );
}

function slopes(grid: ErosionGrid): number[] {
    const { heights: h, columns, cellX, cellZ } = grid;
    return inner(
        grid,
        (at) =>
            (Math.atan(Math.hypot((h[at + 1] - h[at - 1]) / cellX, (h[at + columns] - h[at - columns]) / cellZ) / 2) * 180) /
            Math.PI,
    );
}

describe("hydraulic erosion", () => {
    const before = gridOf(hills, 1280, 129);
    const after = gridOf(hills, 1280, 129);
    const progress: number[] = [];
    const { flow, sediment } = erode(after, { valleyWidth: 400 }, (fraction) => progress.push(fraction));

    test("the result is pinned, and the seed changes it", () => {
        expect(checksum(after.heights, flow, sediment)).toBe("cbd3e254376b71f9");
        const other = gridOf(hills, 1280, 129);
        erode(other, { valleyWidth: 400, seed: 2 });
        expect(checksum(other.heights)).not.toBe(checksum(after.heights));
    });

    test("progress rises from 0 to 1 in small steps", () => {
        expect([progress[0], progress.at(-1)]).toEqual([0, 1]);
        const steps = progress.slice(1).map((fraction, k) => fraction - progress[k]);
        expect(Math.min(...steps)).toBeGreaterThan(0);
        expect(Math.max(...steps)).toBeLessThan(0.15);
    });

    test("pits go, and no spikes come", () => {
        expect(largest(pitDepths(before))).toBeGreaterThan(1);
        expect(largest(pitDepths(after))).toBeLessThan(0.01);
        expect(largest(pitDepths(after, -1))).toBeLessThan(largest(pitDepths(before, -1)));
        expect(largest(after.heights)).toBeLessThan(largest(before.heights));
    });

    test("sediment lies on low, gentle ground", () => {
        const angles = slopes(after);
        const deep = inner(after, (at) => sediment[at]).map((value) => value > 128);
        expect(deep.filter(Boolean).length).toBeGreaterThan(500);
        expect(mean(angles.filter((_, k) => deep[k]))).toBeLessThan(0.5 * mean(angles));
        expect(mean(after.heights.filter((_, at) => sediment[at] > 128))).toBeLessThan(mean(after.heights) - 10);
    });

    test("flow gathers along the floor of a valley", () => {
        const grid = gridOf((x, z) => 0.4 * Math.abs(x) + 0.2 * z, 640, 65);
        const row = erode(grid).flow.subarray(5 * 65, 6 * 65);
        expect(Math.abs(row.indexOf(largest(row)) - 32)).toBeLessThanOrEqual(3);
        expect(largest(row)).toBeGreaterThan(200);
        expect(Math.max(row[1], row[63])).toBeLessThan(60);
    });

    test("a finer grid, or one with oblong cells, erodes alike", () => {
        const change = mean(after.heights.map((y, at) => Math.abs(y - before.heights[at])));
        for (const [across, down] of [
            [2, 2],
            [2, 1],
        ]) {
            const fine = gridOf(hills, 1280, 128 * across + 1, 128 * down + 1);
            erode(fine, { valleyWidth: 400 });
            const gaps = after.heights.map((y, at) =>
                Math.abs(y - fine.heights[Math.floor(at / 129) * down * fine.columns + (at % 129) * across]),
            );
            expect(mean(gaps)).toBeLessThan(0.35 * change);
        }
    });

    test("a cone is cut as deeply along the axes as along the diagonals", () => {
        const cone = (x: number, z: number) => 400 - 0.5 * Math.hypot(x, z);
        const grid = gridOf(cone, 1280, 129);
        erode(grid);
        const cuts: number[][] = [[], []];
        grid.heights.forEach((y, at) => {
            const [x, z] = [(at % 129) * 10 - 640, Math.floor(at / 129) * 10 - 640];
            if (Math.hypot(x, z) < 550) cuts[Number(Math.cos(4 * Math.atan2(z, x)) > 0)].push(cone(x, z) - y);
        });
        expect(Math.abs(mean(cuts[0]) / mean(cuts[1]) - 1)).toBeLessThan(0.15);
    });
});

describe("thermal erosion", () => {
    const tower = (x: number, z: number) => (Math.hypot(x, z) < 40 ? 60 : 0);

    test.each([
        [30, 97],
        [45, 97],
        [30, 65],
    ])("a tower collapses to %d° on %d rows and keeps its mass", (talusAngle, rows) => {
        const grid = gridOf(tower, 300, 97, rows);
        const mass = mean(grid.heights);
        const { sediment } = erode(grid, { hydraulic: 0, thermal: 1, talusAngle, valleyWidth: 200 });
        expect(mean(grid.heights) / mass).toBeCloseTo(1, 4);
        expect(Math.abs(largest(slopes(grid)) - talusAngle)).toBeLessThan(2);
        const middle = (grid.heights.length - 1) / 2;
        expect(sediment[middle]).toBe(0);
        expect(sediment[middle + 15]).toBeGreaterThan(200);
    });

    test("slopes under the talus angle are left alone", () => {
        const ramp = () => gridOf((x, z) => 0.4 * x + 0.3 * z, 300, 65);
        const grid = ramp();
        erode(grid, { hydraulic: 0, thermal: 1, valleyWidth: 200 });
        expect(checksum(grid.heights)).toBe(checksum(ramp().heights));
    });
});

describe("awkward grids", () => {
    test("flat ground stays flat", () => {
        const grid = gridOf(() => 123.4, 640, 65);
        const { sediment } = erode(grid, { hydraulic: 4, thermal: 1, valleyWidth: 400 });
        expect(new Set(grid.heights)).toEqual(new Set([Math.fround(123.4)]));
        expect(largest(sediment)).toBe(0);
    });

    test("holes stay holes and do not spread", () => {
        const grid = gridOf((x, z) => (Math.hypot(x - 100, z) < 90 || x === -200 ? NaN : hills(x, z)), 640, 65);
        const holes = Array.from(grid.heights, Number.isNaN);
        const { flow, sediment } = erode(grid, { valleyWidth: 400 });
        expect(Array.from(grid.heights, (y) => !(Math.abs(y) < 150))).toEqual(holes);
        expect(largest([...flow, ...sediment].filter((_, at) => holes[at % holes.length]))).toBe(0);
    });

    test("a grid of nothing but holes", () => {
        const grid = gridOf(() => NaN, 100, 33);
        expect(largest(erode(grid, { valleyWidth: 200 }).flow)).toBe(0);
        expect(grid.heights.every(Number.isNaN)).toBe(true);
    });

    test.each([
        [2, 2],
        [2, 90],
        [90, 3],
        [65, 65],
    ])("%d × %d stays within its heights at full strength", (columns, rows) => {
        const grid = gridOf(hills, 640, columns, rows);
        const reach = largest(grid.heights.map(Math.abs));
        erode(grid, { hydraulic: 4, deposition: 1, thermal: 1, valleyWidth: 400 });
        expect(largest(grid.heights.map(Math.abs))).toBeLessThanOrEqual(reach + 1);
    });
});

describe("bad input", () => {
    test.each<[any, RegExp]>([
        [{ hydraulic: -1 }, /"hydraulic".*0 to 4/],
        [{ talusAngle: 90 }, /"talusAngle"/],
        [{ seed: NaN }, /"seed"/],
        [{ rain: 1 }, /"rain"/],
        [true, /must be an object/],
    ])("options %j", (options, message) => {
        expect(() => validateErosionOptions(options)).toThrow(TerrainError);
        expect(() => erode(gridOf(hills, 10, 3), options)).toThrow(message);
    });

    test.each<[Partial<ErosionGrid>, RegExp]>([
        [{ columns: 1 }, /at least 2/],
        [{ rows: 4 }, /needs 12 heights, but got 9/],
        [{ cellZ: 0 }, /positive/],
        [{ heights: new Float32Array(9).fill(Infinity) }, /finite heights/],
    ])("grid %#", (fault, message) => {
        expect(() => erode({ ...gridOf(hills, 10, 3), ...fault })).toThrow(message);
    });
});
