import { expect, test } from "@jest/globals";
import { geometryBytesOf, piecesOf, VERTEX_SIZE } from "../../src/core/tree/chunkData.js";
import { FACE_STEP, LIGHT_STEP } from "../../src/core/voxel/blockFormat.js";
import { sampleBlocks } from "../../src/core/voxel/blockSampler.js";
import { buildVoxelChunk } from "../../src/core/voxel/buildVoxelChunk.js";
import { GreedyMesher } from "../../src/core/voxel/greedyQuads.js";
import { Volume } from "../../src/core/voxel/volume.js";
import { weaveQuads } from "../../src/core/voxel/weaveQuads.js";
import { hash } from "../support/terrains.js";
import { trianglesOf, trianglesOfChunk, weightsAt } from "./support.js";

const FACES = [0, 1, 2, 3, 4, 5];
const CORNERS = [0, 1, 2, 3].map((corner) => [corner & 1, corner >> 1]);
const axesOf = (face) => [((face >> 1) + 1) % 3, ((face >> 1) + 2) % 3];
const moved = (cell, axis, by) => cell.map((value, each) => (each === axis ? value + by : value));
const dice = (x, y, z) => hash(x + 131 * y, z - 57 * y);

function build(blockAt, [x, y, z], side, { lod = 0, log = lod, layers = { minY: -128, maxY: 256 } }: any = {}) {
    return buildVoxelChunk({ corner: { x, y, z }, side, lod, log, layers, bricks: [] }, sampleBlocks(blockAt, layers));
}

/** The reference: a line for each corner of each face, one block at a time. With `border`, the hidden faces on that side. */
function naiveCorners(blockAt, size, border?) {
    const solid = (cell) => Number(blockAt(...cell) !== 0);
    const lines = [];
    for (let at = 0; at < size[0] * size[1] * size[2]; at++) {
        const cell = [at % size[0], Math.floor(at / size[0]) % size[1], Math.floor(at / size[0] / size[1])];
        for (const face of solid(cell) ? FACES : []) {
            const [axis, [u, v]] = [face >> 1, axesOf(face)];
            const front = moved(cell, axis, face & 1 ? 1 : -1);
            const isOutside = front[axis] < 0 || front[axis] === size[axis];
            if (border === undefined ? solid(front) : !(face === border && isOutside && solid(front))) continue;
            for (const [i, j] of CORNERS) {
                const beside = moved(front, u, 2 * i - 1);
                const sides = solid(beside) + solid(moved(front, v, 2 * j - 1));
                const light = border !== undefined ? 3 : sides === 2 ? 0 : 3 - sides - solid(moved(beside, v, 2 * j - 1));
                lines.push(`${face} ${cell[axis] + (face & 1)} ${cell[u]} ${cell[v]} ${i}${j} ${blockAt(...cell)} ${light}`);
            }
        }
    }
    return lines.sort();
}

/** The same lines, read off triangles just inside each corner of each face that they cover. */
function drawnCorners(triangles) {
    const lines = [];
    for (const triangle of triangles) {
        const [a, b, c] = triangle;
        const face = Math.floor((a[3] >> 8) / FACE_STEP);
        const [u, v] = axesOf(face);
        const turn = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
        if (turn * (face & 1 ? 1 : -1) > 0) lines.push("wound inwards");
        if (triangle.some((each) => each[face >> 1] !== a[face >> 1] || (each[3] ^ a[3]) & 255)) lines.push("not of one face");
        const lights = triangle.map((each) => ((each[3] >> 8) - face * FACE_STEP) / LIGHT_STEP - 1);
        for (let s = Math.min(a[u], b[u], c[u]); s < Math.max(a[u], b[u], c[u]); s++) {
            for (let t = Math.min(a[v], b[v], c[v]); t < Math.max(a[v], b[v], c[v]); t++) {
                for (const [i, j] of CORNERS) {
                    const weights = weightsAt(triangle, [u, v], [s + Math.abs(i - 0.003719), t + Math.abs(j - 0.002137)]);
                    if (!weights) continue;
                    const light = Math.round(weights.reduce((sum, weight, corner) => sum + weight * lights[corner], 0));
                    lines.push(`${face} ${a[face >> 1]} ${s} ${t} ${i}${j} ${a[3] & 255} ${light}`);
                }
            }
        }
    }
    return lines.sort();
}

/** Edges that are not run along as often one way as the other: cracks and T-junctions. */
function looseEdges(triangles) {
    const balance = new Map();
    for (const triangle of triangles) {
        const points = triangle.map((corner) => corner.slice(0, 3).join());
        points.forEach((from, corner) => {
            const to = points[(corner + 1) % 3];
            const key = from < to ? `${from} ${to}` : `${to} ${from}`;
            balance.set(key, (balance.get(key) ?? 0) + (from < to ? 1 : -1));
        });
    }
    return [...balance].filter(([, count]) => count !== 0).map(([key]) => key);
}

const noise = (x, y, z) => (dice(x, y, z) < 0.45 ? [1, 128, 254][Math.floor(3 * dice(z, x, y))] : 0);
const lumps = (x, y, z) => (dice(x >> 2, Math.floor(y / 5), z >> 3) < 0.5 !== dice(x, y, z) < 0.02 ? 1 + ((x >> 4) & 1) : 0);

test.each([
    [[1, 1, 1], "a block", (x, y, z) => Number(x === 0 && y === 0 && z === 0)],
    [[7, 5, 3], "noise", noise],
    [[3, 67, 4], "noise", noise],
    [[34, 3, 33], "lumps", lumps],
    [[9, 33, 35], "lumps", lumps],
    [[65, 32, 2], "lumps", lumps],
])("in %j cells of %s, faces, ids, winding and occlusion are those of a naive mesher", (size, _, blockAt) => {
    const [x, y, z] = size;
    const volume = new Volume({ x, y, z });
    for (let k = -1; k <= z; k++)
        for (let i = -1; i <= x; i++) for (let j = -1; j <= y; j++) volume.cells[volume.indexOf(i, j, k)] = blockAt(i, j, k);
    const mesher = new GreedyMesher(volume);
    const pieces = weaveQuads([mesher.surface(true), ...FACES.map((face) => mesher.border(face))], volume.size, 128);
    const expected = naiveCorners(blockAt, size);
    expect(expected.length).toBeGreaterThan(0);
    expect(drawnCorners(trianglesOf(pieces, 128)).join("\n")).toBe(expected.join("\n"));
    for (const face of FACES)
        expect(drawnCorners(trianglesOf(pieces, 128, [face + 1])).join("\n")).toBe(naiveCorners(blockAt, size, face).join("\n"));
});

test("faces merge: a plain takes far fewer triangles than it has blocks", () => {
    expect(trianglesOfChunk(build((_, y) => Number(y < 9), [0, 0, 0], 64)).length).toBeLessThan((2 * 64 * 64) / 16);
});

test.each([
    [0, 0],
    [1, 1],
    [1, 0],
    [2, 2],
    [2, 1],
    [2, 0],
])("at LOD %i and LOG %i, eight neighbours close round a blob with every edge matched", (lod, log) => {
    const side = 8 << lod;
    const blob = (x, y, z) => (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < side - (2 << lod) ? lumps(x, y, z) : 0);
    const chunks = Array.from({ length: 8 }, (_, part) =>
        build(blob, [-side * (part & 1), -side * ((part >> 1) & 1), -side * (part >> 2)], side, { lod, log }),
    );
    const triangles = chunks.flatMap((data) => trianglesOfChunk(data));
    expect(triangles.length).toBeGreaterThan(500);
    expect(looseEdges(triangles)).toEqual([]);
    expect(looseEdges(trianglesOfChunk(chunks[0]))).not.toEqual([]);
    // With its borders, each is closed by itself, whatever lies beside it.
    for (const data of chunks) expect(looseEdges(trianglesOfChunk(data, [0, 1, 2, 3, 4, 5, 6]))).toEqual([]);
});

test("a checkerboard of 64³ has all its faces, in pieces that fit 16-bit indices", () => {
    const pieces = piecesOf(build((x, y, z) => (x + y + z) & 1, [0, 0, 0], 64));
    const seen = new Uint8Array(6 * 64 ** 3);
    let strays = 0;
    for (const { vertices, indices, borderStarts } of pieces) {
        expect(indices).toBeInstanceOf(Uint16Array);
        expect(vertices.length / VERTEX_SIZE).toBeLessThan(2 ** 16);
        expect(borderStarts).toEqual(Array(7).fill(indices.length));
        for (let at = 0; at < indices.length; at += 3) {
            const [a, b, c] = [indices[at] * VERTEX_SIZE, indices[at + 1] * VERTEX_SIZE, indices[at + 2] * VERTEX_SIZE];
            const face = ((vertices[a + 3] >> 8) / FACE_STEP) | 0;
            let [cell, parity] = [0, 0];
            for (let axis = 0; axis < 3; axis++) {
                const middle = (vertices[a + axis] + vertices[b + axis] + vertices[c + axis]) / 3 / 1024;
                const place = (axis === face >> 1 ? middle + 0.5 - (face & 1) : middle) | 0;
                cell = 64 * cell + place;
                parity ^= place & 1;
            }
            if (parity === 0 || ++seen[6 * cell + face] > 2) strays++;
        }
    }
    expect(strays).toBe(0);
    expect(pieces.reduce((sum, { indices }) => sum + indices.length / 3, 0)).toBe(6 * 64 ** 3);
});

test.each([0, 1, 2])("at LOD %i, a chunk of air and one deep in the ground have no geometry", (lod) => {
    const side = 8 << lod;
    const bytes = [64, -96, -side / 2].map((y) => geometryBytesOf(build((_, y) => Number(y < 0), [0, y, 0], side, { lod })));
    expect(bytes.slice(0, 2)).toEqual([0, 0]);
    expect(bytes[2]).toBeGreaterThan(0);
});
