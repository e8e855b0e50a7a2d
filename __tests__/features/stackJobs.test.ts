// What a worker does with layers on generated ground: the bounds of coarse nodes, and what it keeps between jobs.
import { expect, test } from "@jest/globals";
import { generateWindow } from "../../src/core/heightfield/generate.js";
import { windowOf } from "../../src/core/heightfield/heightEdits.js";
import { centredLattice, endlessLattice, windowOver } from "../../src/core/heightfield/lattice.js";
import { composeWindow } from "../../src/core/heightfield/stack/composeWindow.js";
import { GeneratedCache } from "../../src/core/heightfield/stack/generatedCache.js";
import { spanOverLayers } from "../../src/core/heightfield/stack/heightSpan.js";
import { restoreImages, withoutKeptImages } from "../../src/core/heightfield/stack/keptImages.js";
import { ProceduralSource } from "../../src/index.js";
import { layersOfStamp } from "../../src/plugins/features/kinds/stamp/stamp.js";
import { areaOf, trianglesOf } from "../support/chunks.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, rough } from "../support/terrains.js";
import { bed, mound, openStackAsync, without } from "./layers.js";

const host = useNullScene();
const openAsync = (source, options = {}) => openStackAsync(host.scene, source, options);

test("a coarse node of generated ground bounds what lies between its samples, and no more", async () => {
    const { context, setAsync, field } = await openAsync(new ProceduralSource({ width: 8192, height: (x) => x / 100 }));
    const { chunks } = context.ground;
    const buildAsync = async (depth) => {
        let [node] = chunks.rootsAround([]);
        for (let level = 0; level < depth; level++) node = chunks.childrenOf(node)[level === 0 ? 3 : 0];
        return chunks.buildAsync(node, context.lifetime);
    };
    const plain = await buildAsync(0);
    // The root's samples are 32 m apart, and these all pass between them.
    const narrow = { halfWidth: 1, reach: 12, slope: 6 };
    await setAsync(
        { id: "cutting", place: 0, layers: bed([40, 16], [400, 16], -40, narrow) },
        { id: "bank", place: 1, layers: bed([40, 80], [400, 80], 25, narrow) },
        { id: "spire", place: -1, layers: mound(144, 144, 12, 70) },
    );
    const area = windowOf({ left: 4096, right: 4096 + 512, near: 4096, far: 4096 + 256 });
    const exact = await field.readHeightsAsync(area);
    const surface = {
        heightAt: (x, z) => (x > 512 || z > 256 || x < 0 || z < 0 ? x / 100 : exact[Math.round(z) * 513 + Math.round(x)]),
    };
    for (const depth of [0, 2, 4]) {
        const { error, seamError, bounds, ...chunk } = await buildAsync(depth);
        const gap = gapAtSamples(chunk, surface);
        expect(Math.min(error, seamError)).toBeGreaterThanOrEqual(gap - 0.01);
        expect(bounds.minY).toBeLessThanOrEqual(-40);
        expect(bounds.maxY).toBeGreaterThanOrEqual(71);
        if (depth === 0) expect([gap > 69, error < 72 + plain.error]).toEqual([true, true]);
    }
    await setAsync(without({ id: "spire", place: 0 }), without({ id: "bank", place: 0 }), {
        id: "cutting",
        place: 0,
        layers: bed([0, 16], [0, 3000], -2),
    });
    expect((await buildAsync(0)).error).toBeLessThan(plain.error + 6);
});

test.each(["add", "set", "max", "min"])("the span over a stamp that is to %s holds its heights, and little more", (mode) => {
    const image = grid(257, 257, (u, v) => (u === 40 && v < 90 ? NaN : 3 * rough(u, v)));
    const spec = { mode, hardness: 0.6, heightScale: 2, rotation: 0.7, axes: [1, 0, 0, 1], center: { x: 5, y: -60, z: -9 } };
    const layers = layersOfStamp({ ...spec, image: { ...image, lattice: centredLattice(257, 257, 300, 300) } } as any);
    let slack = 0;
    for (let near = -256; near < 256; near += 16) {
        for (let left = -256; left < 256; left += 16) {
            const area = windowOf({ left, right: left + 16, near, far: near + 16 });
            const ground = grid(17, 17, (u) => 40 + u / 8).heights;
            const heights = composeWindow(ground, area, endlessLattice(1), undefined, {
                underSculpting: layers,
                overSculpting: [],
            });
            const rectangle = { minX: left, maxX: left + 16, minZ: near, maxZ: near + 16 };
            const { least, greatest } = spanOverLayers({ least: 40, greatest: 42 }, layers, rectangle);
            const margins = [Math.min(...heights) - least, greatest - Math.max(...heights)];
            if (Math.min(...margins) < -1e-4) throw new Error(`The span misses heights at ${left}, ${near}.`);
            slack += (margins[0] + margins[1]) / 32 ** 2;
        }
    }
    expect(slack).toBeLessThan(5);
});

test("the tiles that a worker keeps give the windows that it would generate, up to the lattice's edge", () => {
    let count = 0;
    const generator = (x, z, step) => (count++, x + 1000 * z + step / 8);
    for (const lattice of [centredLattice(102, 91, 101, 90), endlessLattice(2)]) {
        const cache = new GeneratedCache(generator);
        for (const stride of [1, 2, 8]) {
            for (const column of [0, 64]) {
                const area = windowOver(lattice, { column, row: 32, size: 64 }, stride, 3);
                expect(cache.read(lattice, area)).toEqual(generateWindow(generator, lattice, area));
                count = 0;
                cache.read(lattice, area);
                expect(count).toBe(0);
            }
        }
    }
});

/** The largest gap between a chunk and a surface, at each whole metre from the origin to (512, 256). */
function gapAtSamples(chunk, surface) {
    let worst = 0;
    for (const [a, b, c] of trianglesOf(chunk)) {
        const [xs, zs] = [0, 2].map((axis) => [a[axis], b[axis], c[axis]]);
        for (let z = Math.max(Math.ceil(Math.min(...zs)), 0); z <= Math.min(Math.max(...zs), 256); z++) {
            for (let x = Math.max(Math.ceil(Math.min(...xs)), 0); x <= Math.min(Math.max(...xs), 512); x++) {
                const point = [x, 0, z];
                const weights = [
                    [point, b, c],
                    [a, point, c],
                    [a, b, point],
                ].map((part: any) => areaOf(part) / areaOf([a, b, c]));
                if (Math.min(...weights) < -1e-9) continue;
                worst = Math.max(
                    worst,
                    Math.abs(weights[0] * a[1] + weights[1] * b[1] + weights[2] * c[1] - surface.heightAt(x, z)),
                );
            }
        }
    }
    return worst;
}

test("a worker is sent each tile of a stamp once, and has the right one even after its slots have run out", () => {
    const [layer] = mound(0, 0, 10, 1);
    const tiles = Array.from({ length: 700 }, (_, index) => ({ ...layer, heights: new Float32Array(1024).fill(index) }));
    const worker = {};
    const countSent = (underSculpting, overSculpting) => {
        const { underSculpting: under, overSculpting: over } = withoutKeptImages({ underSculpting, overSculpting }, worker);
        const received: any[] = [...under, ...over];
        const count = received.filter(({ heights }) => heights.length > 0).length;
        restoreImages({ underSculpting: under, overSculpting: over });
        expect(received.map(({ heights }) => heights[0])).toEqual(
            [...underSculpting, ...overSculpting].map(({ heights }) => heights[0]),
        );
        return count;
    };
    const few = tiles.slice(0, 300);
    expect([countSent(few, few), countSent([], few)]).toEqual([300, 0]);
    expect(countSent(tiles, few)).toBe(700);
});
