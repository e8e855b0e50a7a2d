import { describe, expect, test } from "@jest/globals";
import { heightInCell } from "../../src/core/heightfield/cell.js";
import { triangulate } from "../../src/core/heightfield/triangulate.js";
import { grid, hash, rough } from "../support/terrains.js";

const within = (error, maxVertices = 6000) => ({ required: error, desired: error, maxVertices, cheapVertices: 0 });
const meshOf = ({ heights, columns, rows }, tolerance) => triangulate(heights, columns, rows, tolerance);

function surfaceAt({ heights, columns, rows }, x, y) {
    const column = Math.min(Math.floor(x), columns - 2);
    const row = Math.min(Math.floor(y), rows - 2);
    const at = row * columns + column;
    return heightInCell(heights[at], heights[at + 1], heights[at + columns], heights[at + columns + 1], x - column, y - row);
}

/** The plain reference: the mesh's area, and its largest gap at every sample and every crossing of a line of the grid. */
function measure(map, { coords, triangles }) {
    const cross = (p, q, x, y) => (p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x);
    const result = { area: 0, leastArea: Infinity, gap: 0 };
    for (let at = 0; at < triangles.length; at += 3) {
        const corners = Array.from(triangles.subarray(at, at + 3), (vertex) => [coords[2 * vertex], coords[2 * vertex + 1]]);
        const [a, b, c] = corners;
        const [heightA, heightB, heightC] = corners.map(([x, y]) => surfaceAt(map, x, y));
        const twiceArea = cross(a, b, ...c);
        result.area += twiceArea / 2;
        result.leastArea = Math.min(result.leastArea, twiceArea / 2);
        const visit = (x, y) => {
            const plane = (heightA * cross(b, c, x, y) + heightB * cross(c, a, x, y) + heightC * cross(a, b, x, y)) / twiceArea;
            result.gap = Math.max(result.gap, Math.abs(plane - surfaceAt(map, x, y)));
        };
        for (let y = Math.min(a[1], b[1], c[1]); y <= Math.max(a[1], b[1], c[1]); y++) {
            for (let x = Math.min(a[0], b[0], c[0]); x <= Math.max(a[0], b[0], c[0]); x++)
                if (cross(a, b, x, y) >= 0 && cross(b, c, x, y) >= 0 && cross(c, a, x, y) >= 0) visit(x, y);
        }
        corners.forEach(([x, y], corner) => {
            const alongX = corners[(corner + 1) % 3][0] - x;
            const alongY = corners[(corner + 1) % 3][1] - y;
            for (const lines of [alongX, alongY, alongX + alongY].map(Math.abs)) {
                for (let line = 1; line < lines; line++) visit(x + (alongX * line) / lines, y + (alongY * line) / lines);
            }
        });
    }
    return result;
}

describe("the mesh covers the grid once, and its error is the true one", () => {
    const GROUNDS = {
        "creased hills": (u, v) => rough(4 * u, 4 * v),
        noise: (u, v) => 3 * hash(u, v),
        terraces: (u, v) => 2 * Math.round(rough(u, v) / 2),
        "a cliff": (u, v) => (u - 0.7 * v > 9 ? 80 : 0),
        "lone spikes": (u, v) => (hash(u, v) > 0.998 ? 30 : 0),
    };
    const SIZES = [
        [2, 2],
        [2, 90],
        [90, 2],
        [3, 41],
        [65, 65],
        [130, 47],
    ];
    test.each(Object.keys(GROUNDS))("%s", (name) => {
        for (const [columns, rows] of SIZES) {
            const map = grid(columns, rows, GROUNDS[name]);
            for (const tolerance of [within(0, 9000), within(0.7, 9000), within(0.7, 100)]) {
                const mesh = meshOf(map, tolerance);
                const { area, leastArea, gap } = measure(map, mesh);
                expect([area, leastArea > 0]).toEqual([(columns - 1) * (rows - 1), true]);
                expect(mesh.error).toBeCloseTo(gap, 6);
                expect(mesh.coords.length / 2).toBeLessThanOrEqual(1.5 * tolerance.maxVertices);
                if (tolerance.maxVertices > 100) expect(mesh.error).toBeLessThanOrEqual(tolerance.required);
            }
        }
    });
});

test("a cell is split along the exact surface's diagonal, though the other fits its samples as well", () => {
    const { triangles, error } = triangulate(new Float32Array([0, 1, 1, 0]), 2, 2, within(0));
    expect([error, triangles.filter((vertex) => vertex === 0).length]).toEqual([0, 1]);
});

test("a spike that the estimates miss is found, even where the vertices run out", () => {
    const hills = (u, v) => rough(2 * u, 2 * v);
    const plain = meshOf(grid(513, 513, hills), within(0, 500));
    const spiked = meshOf(
        grid(513, 513, (u, v) => hills(u, v) + (u === 301 && v === 203 ? 500 : 0)),
        within(0, 500),
    );
    expect(spiked.error).toBeLessThan(1.2 * plain.error);
});

test("a mesh that runs out of vertices has spent them as well as one that was given its error", () => {
    const map = grid(257, 257, (u, v) => rough(4 * u, 4 * v));
    const limited = meshOf(map, within(0, 2000));
    const free = meshOf(map, within(limited.error, 20000));
    expect(limited.coords.length / 2).toBeGreaterThan(1700);
    expect(limited.coords.length / 2).toBeLessThan(2300);
    expect(limited.triangles.length).toBeLessThan(1.1 * free.triangles.length);
});

test("a small grid that is rough all over is kept whole, and one that is half level is still thinned", () => {
    const tolerance = { required: 0.1, desired: 0.1, maxVertices: 6000, cheapVertices: 0 };
    const meshOf = (height) => triangulate(grid(33, 33, height).heights, 33, 33, tolerance);
    const whole = meshOf((u, v) => 50 * hash(u, v));
    expect([whole.error, whole.triangles.length / 3]).toEqual([0, 2 * 32 * 32]);
    expect(meshOf((u, v) => (u < 16 ? 50 * hash(u, v) : 0)).triangles.length).toBeLessThan(0.7 * whole.triangles.length);
});
