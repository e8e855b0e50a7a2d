import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { buildPart } from "../../src/core/offsets/buildPart.js";
import { GridMeasures } from "../../src/core/offsets/gridMeasures.js";
import { LEAF_CELLS } from "../../src/core/offsets/levels.js";
import { readPartJob } from "../../src/core/offsets/partJob.js";
import { useNullScene } from "../support/nullScene.js";
import { drawnChunksOf, gridOf, mapOf, openEdgesOf, rough, soils, wavesOf } from "./support.js";

const host = useNullScene();

function distanceToSegment(point, from, to) {
    const along = to.subtract(from);
    const share = Math.min(Math.max(point.subtract(from).dot(along) / (along.lengthSquared() || 1), 0), 1);
    return Vector3.Distance(point, from.add(along.scale(share)));
}

function distanceToTriangle(point, [a, b, c]) {
    const normal = b.subtract(a).cross(c.subtract(a)).normalize();
    const edges = [
        [a, b],
        [b, c],
        [c, a],
    ];
    const isOver = edges.every(([from, to]) => to.subtract(from).cross(point.subtract(from)).dot(normal) > 0);
    return isOver
        ? Math.abs(point.subtract(a).dot(normal))
        : Math.min(...edges.map(([from, to]) => distanceToSegment(point, from, to)));
}

test.each([64, 256, 1024])("no sample is farther from a node of %i cells than its error", (size) => {
    const grid = gridOf(mapOf(700, 150, rough), wavesOf(90, 30, 12));
    const square = { column: 0, row: 0, size };
    const residual = new GridMeasures(grid).residualOf(square);
    const { part, error } = buildPart(readPartJob(grid, square, residual));
    const bound = error + residual;
    // Each triangle is listed in the bins of 4 m that it comes near.
    const bins = new Map();
    for (let at = 0; at < part.firstSkirtIndex; at += 3) {
        const corners = [0, 1, 2].map((corner) => Vector3.FromArray(part.positions, 3 * part.indices[at + corner]));
        const [xs, zs] = ["x", "z"].map((axis) => corners.map((corner) => corner[axis]));
        for (let x = (Math.min(...xs) - bound) >> 2; x <= (Math.max(...xs) + bound) >> 2; x++)
            for (let z = (Math.min(...zs) - bound) >> 2; z <= (Math.max(...zs) + bound) >> 2; z++)
                (bins.get(x * 1000 + z) ?? bins.set(x * 1000 + z, []).get(x * 1000 + z)).push(corners);
    }
    const exact = grid.read({ column: 0, row: 0, stride: 1, across: Math.min(size + 1, 700), down: Math.min(size + 1, 150) });
    let worst = 0;
    for (let at = 0; at < exact.length; at += 3 * Math.ceil(exact.length / 3000)) {
        const point = Vector3.FromArray(exact, at);
        const near = bins.get((point.x >> 2) * 1000 + (point.z >> 2));
        worst = Math.max(worst, Math.min(...near.map((corners) => distanceToTriangle(point, corners))));
    }
    expect(worst).toBeLessThanOrEqual(bound);
    expect(worst).toBeGreaterThan(bound / 12);
});

test("neighbouring leaves give their shared vertices the same occlusion", () => {
    const grid = gridOf(
        mapOf(700, 150, (column, row) => 4 * rough(column, row) + 400 * Math.sin(column / 90) ** 2),
        wavesOf(3, 3, 0),
    );
    const skyAlong = (column, x) => {
        const { positions, sky } = buildPart(readPartJob(grid, { column, row: 32, size: LEAF_CELLS }, 0)).part;
        return sky.filter((_, at) => positions[3 * (at >> 2)] === x);
    };
    const x = grid.lattice.originX + 288;
    expect(skyAlong(288, x)).toHaveLength(4 * (LEAF_CELLS + 1));
    expect(skyAlong(288, x)).toEqual(skyAlong(288 - LEAF_CELLS, x));
});

test("any mix of levels is closed, before and after a push across seams", async () => {
    const map = mapOf(900, 300, (column, row) => rough(column, row) * (column < 200 ? 1 : 0.02));
    const terrain = await host.heightmap(map, { width: 899, offsets: wavesOf(40, 20, 5) }, { soils, pixelError: 6 });
    host.look([-330, 45, -20], [0, 0, 0]);
    const expectClosed = async () => {
        await host.settle(terrain);
        expect(new Set(drawnChunksOf(terrain).map((mesh) => mesh.node.depth)).size).toBeGreaterThan(2);
        const inside = openEdgesOf(terrain).filter(([x, , z]) => Math.abs(x) < 449.4 && Math.abs(z) < 149.4);
        expect(inside.slice(0, 5)).toEqual([]);
    };
    await expectClosed();
    const center = new Vector3(-194, terrain.getHeightAtCoordinates(-194, -21), -21);
    await terrain.sculptAsync({ mode: "push", center, radius: 60, amount: 25, direction: new Vector3(1, 1, 0.5) });
    await expectClosed();
});

test("rays agree with a test of every triangle, across a folded map with holes", async () => {
    const map = mapOf(200, 170, (column, row) => (Math.hypot(column - 60, row - 90) < 15 ? NaN : rough(column, row)));
    const offsets = wavesOf(40, 30, 10);
    const terrain = await host.heightmap(map, { width: 199, offsets }, { soils });
    const flipped = mapOf(200, 170, (column, row) => map.heights[(169 - row) * 200 + column]);
    const exact = gridOf(flipped, offsets).read({ column: 0, row: 0, stride: 1, across: 200, down: 170 });
    const points = Array.from({ length: 200 * 170 }, (_, at) => Vector3.FromArray(exact, 3 * at));
    for (let index = 0; index < 30; index++) {
        const ray = Ray.CreateNewFromTo(new Vector3(90 - 6 * index, 60, 70), new Vector3(4 * index - 90, -30, 30 - 4 * index));
        let nearest = Infinity;
        for (let at = 0; at < 200 * 169; at++) {
            for (const corner of at % 200 < 199 ? [at, at + 201] : []) {
                const distance = ray.intersectsTriangle(points[corner], points[at + 1], points[at + 200])?.distance;
                if (distance >= 0 && distance < nearest) nearest = distance;
            }
        }
        expect(terrain.raycast(ray)?.distance ?? Infinity).toBeCloseTo(nearest, 2);
    }
    expect(terrain.getHeightAtCoordinates(-39.5, -5.5)).toBeUndefined();
    host.look([-40, 30, -40], [0, 0, 0]);
    expect((await host.settle(terrain)).triangles).toBeGreaterThan(1000);
});
