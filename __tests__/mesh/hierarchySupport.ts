import type { MeshNode, MeshPart, RawMesh } from "../../src/core/mesh/meshData.js";
import { buildHierarchyAsync } from "../../src/workers/meshHierarchy.js";

export const signal = new AbortController().signal;

export function seeded(state: number) {
    return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** `place` maps u and v, from 0 to 1, to a position. With x along u and z along v, it faces up. */
export function sheet(cells: number, place: (u: number, v: number) => number[], more: Partial<RawMesh> = {}): RawMesh {
    const side = cells + 1;
    const uvs = Array.from({ length: side * side }, (_, at) => [(at % side) / cells, Math.floor(at / side) / cells]);
    const indices = Array.from({ length: cells * cells }, (_, at) => {
        const corner = at + Math.floor(at / cells);
        return [corner, corner + 1, corner + side, corner + 1, corner + side + 1, corner + side];
    });
    return {
        name: "sheet",
        positions: Float32Array.from(uvs.flatMap(([u, v]) => place(u, v))),
        indices: Uint32Array.from(indices.flat()),
        uvs: Float32Array.from(uvs.flat()),
        isDoubleSided: false,
        ...more,
    };
}

export function unwelded({ name, positions, indices }: RawMesh): RawMesh {
    return {
        name,
        positions: new Float32Array(indices.length * 3).map((_, at) => positions[indices[Math.floor(at / 3)] * 3 + (at % 3)]),
        indices: indices.map((_, at) => at),
        isDoubleSided: false,
    };
}

export function nodesUnder(node: MeshNode): MeshNode[] {
    return [node, ...node.children.flatMap(nodesUnder)];
}

export function leavesUnder(node: MeshNode): MeshNode[] {
    return nodesUnder(node).filter(({ children }) => children.length === 0);
}

export async function build(meshes: RawMesh[], options = {}) {
    const tree = await buildHierarchyAsync(meshes, {
        signal: new AbortController().signal,
        threads: 1,
        occlusion: false,
        ...options,
    });
    await tree.whenComplete;
    const parts = new Map<MeshNode, MeshPart>();
    for (const node of nodesUnder(tree.root)) parts.set(node, await tree.loadAsync(node, signal));
    const leaves = leavesUnder(tree.root).map((node) => parts.get(node)!);
    const vertices = leaves.flatMap(({ positions, normals, sky, colors }) =>
        Array.from({ length: positions.length / 3 }, (_, at) => ({
            x: positions[at * 3],
            y: positions[at * 3 + 1],
            z: positions[at * 3 + 2],
            normal: normals.subarray(at * 4, at * 4 + 3),
            flags: normals[at * 4 + 3],
            sky: sky?.subarray(at * 4, at * 4 + 4),
            color: colors?.subarray(at * 4, at * 4 + 4),
        })),
    );
    return { tree, parts, leaves, vertices };
}

/** The edges that have a triangle on one side only, each as the positions of its ends. */
export function openEdges(parts: MeshPart[]): number[][][] {
    const numbers = new Map<string, number>();
    const balances = new Map<number, number>();
    for (const { positions, indices } of parts) {
        const positionIds = Array.from({ length: positions.length / 3 }, (_, at) => {
            const key = `${positions[at * 3]},${positions[at * 3 + 1]},${positions[at * 3 + 2]}`;
            if (!numbers.has(key)) numbers.set(key, numbers.size);
            return numbers.get(key)!;
        });
        indices.forEach((vertex, at) => {
            const [a, b] = [positionIds[vertex], positionIds[indices[at % 3 === 2 ? at - 2 : at + 1]]];
            const key = a < b ? a * 1e6 + b : b * 1e6 + a;
            balances.set(key, (balances.get(key) ?? 0) + (a < b ? 1 : -1));
        });
    }
    const keys = [...numbers.keys()];
    return [...balances]
        .filter(([, balance]) => balance !== 0)
        .map(([key]) => [Math.floor(key / 1e6), key % 1e6].map((positionId) => keys[positionId].split(",").map(Number)));
}

export function trianglesOf(parts: MeshPart[]): number[][][] {
    return parts.flatMap(({ positions, indices }) =>
        Array.from({ length: indices.length / 3 }, (_, at) =>
            [0, 1, 2].map((corner) => [0, 1, 2].map((axis) => positions[indices[at * 3 + corner] * 3 + axis])),
        ),
    );
}

const { abs, max, min, sqrt } = Math;
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

function distanceTo(point: number[], [a, b, c]: number[][]): number {
    const normal = cross(minus(b, a), minus(c, a));
    const edges = [
        [a, b],
        [b, c],
        [c, a],
    ].map(([from, to]) => [minus(point, from), minus(to, from)]);
    if (edges.every(([p, edge]) => dot(cross(edge, p), normal) > 0))
        return abs(dot(edges[0][0], normal)) / sqrt(dot(normal, normal));
    return min(
        ...edges.map(([p, edge]) => {
            const along = min(max(dot(p, edge) / dot(edge, edge), 0), 1);
            const gap = p.map((value, axis) => value - along * edge[axis]);
            return sqrt(dot(gap, gap));
        }),
    );
}

/** The largest distance from random points on `from` to `to`, or Infinity if that is beyond `reach`. Cells are `cell` metres wide. */
export function farthest(from: number[][][], to: number[][][], reach: number, cell: number, samples: number): number {
    const cells = new Map<number, number[][][]>();
    const keyOf = (column, row) => column * 4096 + row;
    for (const triangle of to) {
        const [[x0, x1], [z0, z1]] = [0, 2].map((axis) => {
            const values = triangle.map((corner) => corner[axis]);
            return [min(...values) - reach, max(...values) + reach].map((value) => Math.floor(value / cell));
        });
        for (let x = x0; x <= x1; x++)
            for (let z = z0; z <= z1; z++) if (!cells.get(keyOf(x, z))?.push(triangle)) cells.set(keyOf(x, z), [triangle]);
    }
    const random = seeded(5);
    let worst = 0;
    for (let sample = 0; sample < samples; sample++) {
        const [a, b, c] = from[Math.floor((sample * from.length) / samples)];
        // Powers favour the corners and edges, where errors peak.
        const [s, t, u] = [random() ** 3, random() ** 3, random() ** 3];
        const point = a.map((_, axis) => (s * a[axis] + t * b[axis] + u * c[axis]) / (s + t + u));
        const near = cells.get(keyOf(Math.floor(point[0] / cell), Math.floor(point[2] / cell))) ?? [];
        if (!near.some((triangle) => distanceTo(point, triangle) <= worst))
            worst = min(...near.map((triangle) => distanceTo(point, triangle)));
    }
    return worst;
}
