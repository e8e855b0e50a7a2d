import { jest } from "@jest/globals";
import { Deviation } from "../../src/core/mesh/hierarchy/deviation.js";
import { kdOrder } from "../../src/core/mesh/hierarchy/kdOrder.js";
import { NearestTriangle } from "../../src/core/mesh/hierarchy/nearestTriangle.js";
import { MAX_PART_TRIANGLES, VERTEX_FLAG } from "../../src/core/mesh/meshData.js";
import { TerrainError } from "../../src/core/terrainError.js";
import { MAX_MESH_TRIANGLES } from "../../src/core/mesh/meshSize.js";
import { buildHierarchyAsync } from "../../src/workers/meshHierarchy.js";
import {
    build,
    farthest,
    leavesUnder,
    nodesUnder,
    openEdges,
    seeded,
    sheet,
    signal,
    trianglesOf,
    unwelded,
} from "./hierarchySupport.js";

/** 140 m wide, with overhangs and a spike of one vertex. */
function hills(u, v) {
    const y = 7 * Math.sin(17 * u) * Math.cos(13 * v) + 0.5 * Math.sin(90 * u + 70 * v) + (u === 0.5 && v === 0.5 ? 1 : 0);
    return [140 * u + 2 * Math.sin(0.6 * y) * Math.sin(Math.PI * u), y, 140 * v];
}
const level =
    (width, y = 0) =>
    (u, v) => [(u - 0.5) * width, y, (v - 0.5) * width];
const isOnSide = (ends, low, high) => ends.every(([x, , z]) => Math.min(x, z) <= low + 1e-3 || Math.max(x, z) >= high - 1e-3);

describe("the levels of hilly ground", () => {
    let built: Awaited<ReturnType<typeof build>>;
    beforeAll(async () => {
        built = await build([unwelded(sheet(140, hills))]);
    });

    test("leaves are the welded surface, and parents are lighter", () => {
        const { tree, parts, leaves } = built;
        expect(leaves).toHaveLength(8);
        expect(leaves.reduce((sum, { indices }) => sum + indices.length / 3, 0)).toBe(tree.triangleCount);
        expect(tree.triangleCount).toBe(2 * 140 ** 2);
        expect(built.vertices.length).toBeLessThan(0.6 * tree.triangleCount);
        expect(parts.get(tree.root)!.indices.length / 3).toBeLessThan(tree.triangleCount / 4);
    });

    test("no cut has an open edge inside", () => {
        const random = seeded(3);
        const cut = (node) =>
            node.children.length && (node === built.tree.root || random() < 0.5) ? node.children.flatMap(cut) : [node];
        for (let trial = 0; trial < 5; trial++) {
            const open = openEdges(cut(built.tree.root).map((node) => built.parts.get(node)));
            expect(open.length).toBeGreaterThan(0);
            expect(open.filter((ends) => !isOnSide(ends, 0, 140))).toEqual([]);
        }
    });

    test("errors grow towards the root, and bounds hold their parts", () => {
        for (const [{ error, children, bounds }, { positions }] of built.parts) {
            expect(error > 0).toBe(children.length > 0);
            for (const child of children) expect(error).toBeGreaterThanOrEqual(child.error);
            const [low, high] = [
                [bounds.minX, bounds.minY, bounds.minZ],
                [bounds.maxX, bounds.maxY, bounds.maxZ],
            ];
            expect(positions.every((value, at) => value >= low[at % 3] && value <= high[at % 3])).toBe(true);
        }
    });

    test("an independent measure stays within each error, and comes near it", () => {
        const { root } = built.tree;
        for (const node of [root, root.children[0], root.children[1].children[0]]) {
            const coarse = trianglesOf([built.parts.get(node)!]);
            const exact = trianglesOf(leavesUnder(node).map((leaf) => built.parts.get(leaf)!));
            const worst = Math.max(farthest(exact, coarse, node.error, 1, 5000), farthest(coarse, exact, node.error, 1, 5000));
            expect(worst).toBeLessThanOrEqual(node.error);
            expect(worst).toBeGreaterThan(0.4 * node.error);
        }
    });
});

test("the nearest of a fan of slivers is found by measuring few of them", () => {
    const count = 8000;
    const rim = (turns) => [Math.cos(2 * Math.PI * turns), 0, Math.sin(2 * Math.PI * turns)];
    const positions = Float32Array.from([0, 1, 0, ...Array.from({ length: count }, (_, at) => rim(at / count)).flat()]);
    const corners = new Uint32Array(3 * count).map((_, at) => at % 3 && 1 + ((Math.floor(at / 3) + (at % 3)) % count));
    const cone = new NearestTriangle({ positions, indices: kdOrder(positions, corners) });
    const measure = jest.spyOn(cone as any, "_toTriangle");
    const random = seeded(3);
    for (let sample = 0; sample < 1000; sample++) {
        const [[x, , z], out] = [rim(random()), 0.2 + 0.7 * random()];
        expect(cone.distance(x * out, 1.1 - out, z * out, 0)).toBeCloseTo(0.1 * Math.SQRT1_2, 4);
    }
    expect(measure.mock.calls.length / 1000).toBeLessThan(400);
});

test("a capped hole is measured, though all its corners and edges are on the surface", () => {
    const positions = Float32Array.of(0, 0, 0, 4, 0, 0, 0, 0, 3, 2, 0, -1, 4, 0, 3, -1, 0, 1);
    const rim = { positions, indices: Uint32Array.of(0, 3, 1, 1, 4, 2, 2, 5, 0) };
    const capped = { positions, indices: Uint32Array.of(...rim.indices, 0, 1, 2) };
    for (const [fine, coarse] of [
        [rim, capped],
        [capped, rim],
    ]) {
        const deviation = new Deviation(1e-6, Infinity);
        deviation.measure(fine, new NearestTriangle(fine), coarse, new NearestTriangle(coarse));
        // The circle in a 3-4-5 triangle has a radius of 1, which samples approach from below.
        expect(deviation.worst).toBeGreaterThan(0.9);
        expect(deviation.worst).toBeLessThanOrEqual(1);
    }
});

describe("awkward input", () => {
    test("primitives are welded across a rounded seam, and degenerate triangles go", async () => {
        const left = sheet(4, (u, v) => [u, 0, v]);
        const right = sheet(4, (u, v) => [1.0000002 + u, 0, v]);
        const junk = {
            ...left,
            positions: Float32Array.of(0, 5, 0, 1, 5, 0, 2, 5, 0),
            indices: Uint32Array.of(0, 1, 2, 0, 0, 1),
        };
        const { tree, vertices } = await build([left, right, junk]);
        expect([tree.triangleCount, vertices.length, tree.root.bounds.maxY, tree.root.error]).toEqual([64, 45, 0, 0]);
        expect(vertices.every(({ normal, flags }) => normal.join() === "0,127,0" && flags === 0)).toBe(true);
    });

    test("a stray triangle far away does not melt the rest", async () => {
        const { vertices } = await build([sheet(8, (u, v) => [u, 0, v]), sheet(1, (u, v) => [1e5 + u, 1e9, v])]);
        expect(vertices.filter(({ y }) => y === 0)).toHaveLength(81);
    });

    test("of a tall pile of copies, one stays", async () => {
        const { tree } = await build(Array.from({ length: 260 }, () => sheet(4, (u, v) => [u, 0, v])));
        expect(tree.triangleCount).toBe(32);
    });

    test("vertices are copied only where colour or sidedness differs", async () => {
        const red = new Uint8Array(100).map((_, at) => [255, 0, 0, 255][at % 4]);
        const strip = (x, more) => sheet(4, (u, v) => [x + u, 0, v], more);
        const { tree, vertices } = await build([
            strip(0, { colors: red }),
            strip(1, {}),
            strip(2, { isDoubleSided: true }),
            strip(-1, { colors: red }),
        ]);
        expect([tree.doubleSided, vertices.length]).toEqual(["some", 95]);
        expect(vertices.filter(({ flags }) => flags & VERTEX_FLAG.doubleSided)).toHaveLength(25);
        expect(vertices.filter(({ color }) => color![1] === 0)).toHaveLength(45);
    });

    test("creases are where the artist's normals disagree, or else at sharp folds", async () => {
        const roof = (slope) => unwelded(sheet(2, (u, v) => [u, slope * Math.abs(u - 0.5), v]));
        const creases = async (mesh) =>
            (await build([mesh])).vertices.filter(({ flags }) => flags & VERTEX_FLAG.crease).map(({ x }) => x);
        const flatShaded = new Float32Array(72).map((_, at) => [Math.floor(at / 18) % 2 ? -0.2 : 0.2, 1, 0][at % 3]);
        expect(await creases(roof(0.2))).toEqual([]);
        expect(await creases(roof(1))).toEqual([0.5, 0.5, 0.5]);
        expect(await creases({ ...roof(0.2), normals: flatShaded })).toEqual([0.5, 0.5, 0.5]);
    });

    test("a coarse plane gets short edges, with no T-junction", async () => {
        const { leaves } = await build([sheet(1, (u, v) => [40 * u, 0, 40 * v * (1 - 0.5 * u) + 10 * u])]);
        const lengths = trianglesOf(leaves).flatMap((corners) =>
            corners.map(([x, , z], at) => Math.hypot(x - corners[(at + 1) % 3][0], z - corners[(at + 1) % 3][2])),
        );
        expect(Math.max(...lengths)).toBeLessThanOrEqual(1);
        const outline = openEdges(leaves).reduce((sum, [a, b]) => sum + Math.hypot(a[0] - b[0], a[2] - b[2]), 0);
        expect(outline).toBeCloseTo(60 + 2 * Math.hypot(40, 10), 2);
    });

    test("long slivers gain no more than 40,000 triangles", async () => {
        const { tree } = await build([sheet(30, (u, v) => [3000 * u + 9000 * v, 0, 300 * v])]);
        expect(tree.triangleCount).toBeGreaterThan(10_000);
        expect(tree.triangleCount).toBeLessThanOrEqual(41_800);
    });

    test("a tile map is read through the UVs, top row first, to its far edges", async () => {
        const data = new Uint8Array(16 * 16 * 4).map((_, at) => (at % 4 === 3 ? at >> 2 : 200));
        const { vertices } = await build([sheet(1, (u, v) => [u, 0, v])], { tileMap: { data, columns: 16, rows: 16 } });
        const texel = (value) => Math.min(Math.floor(value * 16), 15);
        expect(vertices.filter(({ x, z, color }) => color![3] !== texel(z) * 16 + texel(x))).toEqual([]);
        expect(new Set(vertices.map(({ color }) => color![3])).size).toBe(256);
    });

    test("more separate pieces than a part can hold are thinned out", async () => {
        const random = seeded(1);
        const centres = Array.from({ length: 72000 }, random);
        const positions = new Float32Array(216000).map((_, at) => centres[Math.floor(at / 9) * 3 + (at % 3)] + 0.02 * random());
        const indices = new Uint32Array(72000).map((_, at) => at);
        const { parts, tree } = await build([{ name: "gravel", positions, indices, isDoubleSided: true }]);
        expect(tree.root.error).toBeGreaterThan(0.005);
        expect(tree.root.error).toBeLessThan(0.2);
        for (const part of parts.values()) expect(part.indices.length).toBeLessThanOrEqual(MAX_PART_TRIANGLES * 3);
    });
});

describe("the sky", () => {
    test.each([0, 0.6, 3])("a slope of %d is open and even", async (slope) => {
        const { vertices } = await build([sheet(20, (u, v) => [4 * u, 4 * slope * (u + 0.3 * v), 4 * v])], { occlusion: true });
        expect(Math.min(...vertices.map(({ sky }) => sky![3]))).toBeGreaterThanOrEqual(124);
    });

    test("double-sided ground that faces down is open too", async () => {
        const { vertices } = await build([sheet(4, (u, v) => [v, 0, u], { isDoubleSided: true })], { occlusion: true });
        expect(vertices.every(({ sky }) => sky![1] > 120 && sky![3] === 127)).toBe(true);
    });

    test("a closed cave has no occlusion, which would leave it all dark", async () => {
        const ball = (u, v) => [
            Math.sin(Math.PI * v) * Math.cos(2 * Math.PI * u),
            Math.cos(Math.PI * v),
            Math.sin(Math.PI * v) * Math.sin(2 * Math.PI * u),
        ];
        const hasSky = async (shape) => (await build([sheet(24, shape)], { occlusion: true })).vertices.some(({ sky }) => sky);
        expect([await hasSky((u, v) => ball(v, u)), await hasSky(ball)]).toEqual([true, false]);
    });

    test("under a roof it darkens inwards, the opening leans out, and the ceiling is dim", async () => {
        const { vertices } = await build([sheet(50, level(50)), sheet(20, (u, v) => level(20, 1.5)(v, u))], { occlusion: true });
        const skyAt = (x, y) => vertices.find((vertex) => Math.hypot(vertex.x - x, vertex.y - y, vertex.z) < 0.01)!.sky!;
        expect(skyAt(24, 0)[3]).toBeGreaterThan(120);
        expect(skyAt(10, 0)[3]).toBeGreaterThan(45);
        expect(skyAt(10, 0)[3]).toBeLessThan(85);
        expect(skyAt(10, 0)[0]).toBeGreaterThan(40);
        expect(skyAt(0, 0)[3]).toBeLessThan(8);
        expect(skyAt(5, 1.5)[3]).toBeGreaterThan(10);
        expect(skyAt(5, 1.5)[3]).toBeLessThan(80);
    });
});

describe("the build", () => {
    const flat = (more) => ({ ...sheet(1, level(1)), name: "Cliff.001", ...more });
    test.each([
        ["has no triangles", { indices: new Uint32Array(0) }],
        ["has no triangles with any area", { positions: new Float32Array(12) }],
        ["has a non-finite position at vertex 1", { positions: new Float32Array(12).fill(NaN, 4, 5) }],
        ["has the index 4", { indices: Uint32Array.of(0, 1, 4) }],
        ["has no UVs", { uvs: undefined }],
        [`has ${MAX_MESH_TRIANGLES + 1} triangles`, { indices: { length: 3 * MAX_MESH_TRIANGLES + 3 } }],
    ])("names a mesh that %s", async (fault, more) => {
        const error = await build([flat(more)], { tileMap: { data: new Uint8Array(4), columns: 1, rows: 1 } }).catch(
            (error) => error,
        );
        expect(error).toBeInstanceOf(TerrainError);
        expect(error.message).toContain(`The mesh "Cliff.001" ${fault}`);
    });

    test("gives a rough root first, then parts with sky, and reports rising progress", async () => {
        const fractions: number[] = [];
        const tree = await buildHierarchyAsync([sheet(125, hills)], {
            signal,
            threads: 2,
            onProgress: (fraction) => fractions.push(fraction),
        });
        const nodes = nodesUnder(tree.root);
        const rough = await tree.loadAsync(tree.root, signal);
        expect([tree.isComplete, rough.indices.length > 3000, rough.indices.length < 60000]).toEqual([false, true, true]);
        const child = await tree.loadAsync(tree.root.children[0], signal);
        const { error } = tree.root.children[0];
        expect(child.sky).toHaveLength(child.normals.length);
        await tree.whenComplete;
        expect([tree.isComplete, tree.root.children[0].error, fractions.at(-1)]).toEqual([true, error, 1]);
        expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
        expect(nodesUnder(tree.root).every((node, at) => node === nodes[at])).toBe(true);
    });

    test("stops when aborted, and so does a load", async () => {
        const [building, loading] = [new AbortController(), new AbortController()];
        const tree = await buildHierarchyAsync([sheet(125, hills)], { signal: building.signal, threads: 1 });
        const [dropped, waiting] = [loading.signal, signal].map((signal) => tree.loadAsync(tree.root.children[0], signal));
        loading.abort("unwanted");
        await expect(dropped).rejects.toBe("unwanted");
        building.abort();
        await expect(waiting).rejects.toThrow("cancelled");
        await expect(tree.whenComplete).rejects.toThrow("cancelled");
        expect(tree.isComplete).toBe(false);
    });
});
