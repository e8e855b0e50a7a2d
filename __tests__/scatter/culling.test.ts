import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { CascadeCuller } from "../../src/plugins/scatter/streaming/culling.js";
import { InstanceSlots } from "../../src/plugins/scatter/streaming/instanceSlots.js";
import { joinRecords } from "../../src/core/scatter/placement.js";
import { placeObjects } from "../../src/core/scatter/placeObjects.js";
import { Tile } from "../../src/plugins/scatter/streaming/tile.js";
import { TileSet } from "../../src/plugins/scatter/streaming/tileSet.js";
import { Viewers } from "../../src/plugins/scatter/streaming/viewers.js";
import { Frustum } from "../../src/core/tree/frustum.js";
import { planLayer } from "../../src/plugins/scatter/scatterOptions.js";

const RADIUS = 1.5;
const HILLS = {
    heightAt: (x, z) => 9 * Math.sin(x / 17) + 0.2 * z,
    normalAt: (_x, _z, normal) => Boolean(Object.assign(normal, { x: 0, y: 1, z: 0 })),
    soilAt: () => 0,
};

/** One layer and one cascade, with a copy of its buffer that gets only what is said to have changed. */
function openCascade() {
    const { rule, appearance } = planLayer({ mesh: [], density: 0.05, range: 130, thinFrom: 30 }, [], undefined, 1);
    const sized = { ...appearance, radius: RADIUS };
    const set = new TileSet(rule, sized, undefined, (request) => new Tile(request, sized));
    const [viewers, culler, slots, frustum] = [new Viewers(), new CascadeCuller(set), new InstanceSlots(16), new Frustum()];
    let buffer = new Float32Array(0);
    const objectsIn = (floats, count, { x, z }) =>
        Array.from({ length: count }, (_, index) => floats.subarray(16 * index))
            .filter((m) => m[15] === 1)
            .map((m) => ({ x: m[12] + x, y: m[13], z: m[14] + z, size: m[5] }));

    return (x, sunTurn, width = 24) => {
        viewers.update([{ x, y: 2, z: 0, isOrthographic: false }] as any);
        set.update(viewers);
        for (const tile of set.wanted) {
            tile.fill(joinRecords([placeObjects(tile.request, HILLS)]));
            set.accept(tile);
        }
        const centre = new Vector3(x, 0, 8);
        const view = Matrix.LookAtLH(centre, centre.add(new Vector3(Math.cos(sunTurn), -0.2, Math.sin(sunTurn))), Vector3.Up());
        frustum.setFromMatrix(view.multiply(Matrix.OrthoLH(width, width, -width / 2, width / 2)).m, false);
        if (!culler.isCurrent(frustum, viewers)) {
            slots.begin();
            culler.cull(frustum, viewers, (run) => slots.add(run));
        }
        const hasUploaded = slots.end();
        if (buffer.length !== slots.instances.length) buffer = slots.instances.slice();
        for (let at = 0; hasUploaded && at < slots.changes.length; at += 2) {
            buffer.set(slots.instances.subarray(slots.changes[at], slots.changes[at + 1]), slots.changes[at]);
        }

        const casters = set.filled
            .flatMap((tile) => tile.runsFor(viewers))
            .flatMap((run) => objectsIn(run.instances, run.count, run))
            .filter(({ x, y, z }) => {
                const seen = Vector3.TransformCoordinates(new Vector3(x, y, z), view);
                return Math.max(Math.abs(seen.x), Math.abs(seen.y), seen.z) < width / 2 + RADIUS;
            });
        return { casters, drawn: objectsIn(buffer, slots.extent, slots.origin), bounds: slots.bounds, hasUploaded };
    };
}

test.each([
    ["a walk", (step) => [0.6 * step, 1]],
    ["a turning sun", (step) => [0, step / 100]],
    ["leaps", (step) => [5000 * (step >> 4), step >> 3, step & 4 ? 90 : 24]],
])("through %s, a cascade draws every object that can cast into it, at its present size, and few others", (_, poseAt) => {
    const frame = openCascade();
    for (let step = 0; step < 60; step++) {
        const { casters, drawn, bounds } = frame(...(poseAt(step) as [number, number]));
        const isDrawn = ({ x, z, size }) => drawn.some((it) => Math.hypot(it.x - x, it.z - z) < 0.01 && it.size === size);
        expect(casters.length).toBeGreaterThan(10);
        expect(casters.filter((object) => !isDrawn(object))).toEqual([]);
        expect(drawn.length).toBeLessThan(2 * casters.length);
        expect(drawn.every(({ x, y }) => x > bounds.minX && x < bounds.maxX && y > bounds.minY && y < bounds.maxY)).toBe(true);
    }
});

test("a cascade that moves a little uploads nothing", () => {
    const frame = openCascade();
    expect([0, 0.001, 0.002, 0.2].map((sunTurn) => frame(0, sunTurn).hasUploaded)).toEqual([true, false, false, true]);
});

test("while far objects fade, the near mesh's run is not written again, and new ground renews both", () => {
    const options = { mesh: [], density: 0.05, range: 40 };
    const { rule, appearance } = planLayer(options, [], undefined, 1);
    const request = { rule, area: { x: -50, z: -50, width: 100, depth: 100 }, tier: 0, isTop: true };
    const tile = new Tile(request, { ...appearance, swaps: [8], radius: RADIUS });
    const viewers = new Viewers();
    const place = (ground) => tile.fill(joinRecords([placeObjects(request, ground)]));
    const stampsAt = (x) => {
        viewers.update([{ x, y: 0, z: 0, isOrthographic: false }] as any);
        return tile.runsFor(viewers).map(({ stamp }) => stamp);
    };
    place(HILLS);
    expect(stampsAt(0)).toEqual([1, 1]);
    expect(tile.runsFor(viewers)[0].count).toBeGreaterThan(0);
    // The camera goes away and comes back to nearly the same place, which takes no object across the swap.
    viewers.update([{ x: 5, y: 0, z: 0, isOrthographic: false }] as any);
    expect(stampsAt(0.001)).toEqual([1, 2]);
    place({ ...HILLS, heightAt: (x, z) => HILLS.heightAt(x, z) + 0.001 });
    expect(stampsAt(0.001)).toEqual([2, 3]);
});
