import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, test } from "@jest/globals";
import { centredLattice, endlessLattice } from "../../src/core/heightfield/lattice.js";
import { encodeSweep, sweepShadows } from "../../src/core/light/sweep.js";
import { assembleLevel, placeLevel, sweepStrides, tilesOf } from "../../src/core/light/sweepLevels.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, rough } from "../support/terrains.js";

const RADIANS = Math.PI / 180;

function sunAt(elevation, bearing, size = 0) {
    const level = Math.cos(elevation * RADIANS);
    const [x, z] = [level * Math.cos(bearing * RADIANS), level * Math.sin(bearing * RADIANS)];
    return { x, y: Math.sin(elevation * RADIANS), z, size: size * RADIANS };
}

function field(columns, rows, stepX, stepZ, height, x = 0, z = 0) {
    return { ...grid(columns, rows, (u, v) => height(x + u * stepX, z + v * stepZ)), stepX, stepZ, x, z };
}

/** The plain way: walks from a point towards the sun, over the function itself, until it leaves the area. */
function marchIsLit(height, area, sun, x, z) {
    const start = height(x, z);
    for (let distance = 1; ; distance += 0.5) {
        const [u, v] = [x + sun.x * distance, z + sun.z * distance];
        if (u < 0 || v < 0 || u > (area.columns - 1) * area.stepX || v > (area.rows - 1) * area.stepZ) return true;
        if (height(u, v) > start + sun.y * distance) return false;
    }
}

/** Shares of the sun-facing samples that are in shadow, and that are wrong though no true edge passes within a sample of them. */
function judge({ grid: { columns, rows, stepX, stepZ, x, z }, light }, height, area, sun) {
    let [count, wrong, shaded] = [0, 0, 0];
    for (let at = 0; at < columns * rows; at += 13) {
        const [u, v] = [x + (at % columns) * stepX, z + Math.floor(at / columns) * stepZ];
        if (!(height(u + sun.x, v + sun.z) < height(u, v) + sun.y)) continue;
        const isLit = marchIsLit(height, area, sun, u, v);
        count++;
        if (!isLit) shaded++;
        if (isLit === light[at] > 0.5) continue;
        const agrees = (across, down) => marchIsLit(height, area, sun, u + across * stepX, v + down * stepZ) === isLit;
        if ([-1, 0, 1].every((across) => [-1, 0, 1].every((down) => agrees(across, down)))) wrong++;
    }
    return { wrong: wrong / count, shaded: shaded / count };
}

describe("the sweep", () => {
    const hills = (x, z) => rough(2 * x, 2 * z) / 2;

    test.each([0, 20, 45, 90, 135, 160, 180, 225, 270, 301])("agrees with a ray march at a bearing of %d°", (bearing) => {
        for (const area of [field(401, 401, 1, 1, hills), field(801, 201, 0.5, 2, hills)]) {
            const sun = sunAt(5, bearing);
            const { wrong, shaded } = judge(sweepShadows(area, sun), hills, area, sun);
            expect(shaded).toBeGreaterThan(0.1);
            expect(wrong).toBeLessThan(0.002);
        }
    });

    test("carries a shadow across a hole, which casts none and has no bright rim", () => {
        const height = (x, z) => (x > 20 && x < 30 && z > 10 && z < 50 ? NaN : x === 5 && z < 30 ? 10 : 0);
        const sun = sunAt(10, 180);
        const pixels = encodeSweep(sweepShadows(field(101, 61, 1, 1, height), sun), sun, 0, 11);
        const row = (z) => [19, 20, 25, 30, 31, 50, 70].map((x) => pixels[z * 104 + x]);
        expect(row(20)).toEqual([0, 0, 0, 0, 0, 0, 255]);
        expect(row(40)).toEqual(Array(7).fill(255));
    });

    test("gives the height of the shadow in the air", () => {
        const sun = sunAt(30, 180);
        const wall = field(101, 9, 1, 1, (x) => (x === 10 ? 40 : 0));
        const pixels = encodeSweep(sweepShadows(wall, sun), sun, 0, 50);
        // The middle row of the second and third planes, whose rows are padded to 104 bytes.
        const ceiling = (x) => ((pixels[13 * 104 + x] * 256 + pixels[22 * 104 + x]) * 50) / 65535;
        expect(ceiling(40)).toBeCloseTo(40 - 30 * Math.tan(30 * RADIANS), 2);
        expect(ceiling(95)).toBe(0);
    });

    test("softens an edge by the sun's size, round the true one", () => {
        const wall = field(1001, 5, 1, 1, (x) => (x === 10 ? 100 : 0));
        const { light } = sweepShadows(wall, sunAt(10, 180, 1));
        const at = (elevation) => light[2002 + Math.round(10 + 100 / Math.tan(elevation * RADIANS))];
        expect([at(10.6), at(9.4)]).toEqual([0, 1]);
        expect(at(10)).toBeCloseTo(0.5, 1);
    });

    test.each([0, 60, 200, 315])("takes shadows into a fine level from the coarse one round it, at %d°", (bearing) => {
        const bowl = (x, z) => Math.max(0, Math.min(Math.hypot(x - 400, z - 400) - 250, 60));
        const [outer, inner] = [field(201, 201, 4, 4, bowl), field(201, 201, 1, 1, bowl, 300, 300)];
        const sun = sunAt(11, bearing);
        const { wrong, shaded } = judge(sweepShadows(inner, sun, sweepShadows(outer, sun)), bowl, outer, sun);
        expect(shaded).toBeGreaterThan(0.3);
        expect(shaded).toBeLessThan(0.7);
        expect(wrong).toBeLessThan(0.02);
    });
});

describe("the sweep's levels", () => {
    test.each([
        [2, 2, 10, 10],
        [33, 17, 1000, 200],
        [700, 2300, 700, 4600],
    ])("hold the heights of a map of %d × %d, and the first covers it all", (columns, rows, width, depth) => {
        const lattice = centredLattice(columns, rows, width, depth);
        const slope = (x, z) => 0.25 * Math.min(x, width / 2) + 0.5 * Math.min(z, depth / 2);
        sweepStrides(lattice, Infinity).forEach((stride, index) => {
            const level = placeLevel(lattice, stride, width / 2, depth / 2);
            const tiles = new Map(tilesOf(lattice, level).map(({ key, window }) => [key, window]));
            const joined = assembleLevel(lattice, level, (key) => {
                const { columns: across, rows: down } = tiles.get(key);
                const height = (u, v) => slope(across[u] * lattice.cellX - width / 2, down[v] * lattice.cellZ - depth / 2);
                return grid(across.length, down.length, height).heights;
            });
            const exact = field(joined.columns, joined.rows, joined.stepX, joined.stepZ, slope, joined.x, joined.z);
            expect(joined.heights.every((height, at) => Math.abs(height - exact.heights[at]) < 0.001)).toBe(true);
            expect(joined.x + (joined.columns - 1) * joined.stepX).toBeGreaterThanOrEqual(width / 2 - 1e-9);
            expect(joined.z + (joined.rows - 1) * joined.stepZ).toBeGreaterThanOrEqual(depth / 2 - 1e-9);
            if (index === 0) expect([joined.x, joined.z]).toEqual([-width / 2, -depth / 2]);
        });
    });

    test("cover the view all along a journey through an endless world, and do not move to and fro", () => {
        const lattice = endlessLattice(1);
        const [stride] = sweepStrides(lattice, 5000);
        let level;
        for (let x = 0; x > -60000; x -= 97) {
            level = placeLevel(lattice, stride, x, 0, level);
            const tiles = tilesOf(lattice, level);
            expect(tiles[0].window.columns[0]).toBeLessThanOrEqual(x - 5000);
            expect(tiles.at(-1).window.columns.at(-1)).toBeGreaterThanOrEqual(x + 5000);
            expect(placeLevel(lattice, stride, x + 97, 0, level)).toBe(level);
        }
    });
});

describe("on a NullEngine", () => {
    const host = useNullScene();

    test("a sun is accepted and casts nothing, and anything else is refused", async () => {
        const sun = new DirectionalLight("sun", new Vector3(1, -1, 0), host.scene);
        host.look([0, 200, -200], [0, 0, 0]);
        const terrain = await host.heightmap(grid(65, 65, rough), {}, { sun });
        expect((await host.settle(terrain)).triangles).toBeGreaterThan(0);
        expect([terrain.shadows, sun.getShadowGenerator()]).toEqual([undefined, null]);
        await expect(host.heightmap(grid(65, 65, rough), {}, { sun: host.camera })).rejects.toThrow(/DirectionalLight/);
    });
});
