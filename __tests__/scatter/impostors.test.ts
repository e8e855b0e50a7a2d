import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, test } from "@jest/globals";
import { joinRecords, RECORD } from "../../src/core/scatter/placement.js";
import { placeObjects } from "../../src/core/scatter/placeObjects.js";
import { Frustum } from "../../src/core/tree/frustum.js";
import { BlockList } from "../../src/plugins/scatter/impostors/blockList.js";
import { cutOffsOf, meanOverCovered } from "../../src/plugins/scatter/impostors/coverage.js";
import { ImpostorBatch } from "../../src/plugins/scatter/impostors/impostorBatch.js";
import { ImpostorTile } from "../../src/plugins/scatter/impostors/impostorTile.js";
import { BLOCK_FLOATS, BLOCK_OBJECTS, ObjectStore, PACKED } from "../../src/plugins/scatter/impostors/objectStore.js";
import { writeEye } from "../../src/plugins/scatter/impostors/passEye.js";
import { Pass } from "../../src/plugins/scatter/passes.js";
import { planLayer } from "../../src/plugins/scatter/scatterOptions.js";
import { TileSet } from "../../src/plugins/scatter/streaming/tileSet.js";
import { Viewers } from "../../src/plugins/scatter/streaming/viewers.js";
import { useNullScene } from "../support/nullScene.js";
import { findAt, watchUploads } from "./support.js";

const host = useNullScene();
const SLOPE = {
    heightAt: (x, z) => 0.1 * x + 0.05 * z,
    normalAt: (_x, _z, normal) => Boolean(Object.assign(normal, { x: -0.1, y: 1, z: -0.05 })),
    soilAt: () => 0,
};
const { rule, appearance } = planLayer(
    { mesh: [], density: 0.02, range: 400, thinFrom: 400, scale: [0.5, 2], tilt: 1 },
    [],
    undefined,
    1,
);
const SIZED = { ...appearance, radius: 3 };

test("a tile's objects are each packed once, with their place, rotation and scale, in blocks of neighbours", () => {
    const store = new ObjectStore(host.scene);
    const request = { rule, area: { x: 900, z: -300, width: 300, depth: 300 }, tier: 0, isTop: true };
    const { records, bounds } = joinRecords([placeObjects(request, SLOPE)]);
    const tile = new ImpostorTile(request, SIZED, store);
    tile.fill({ records, bounds });
    const packed = tile.blocks.flatMap(({ index, count }) =>
        Array.from({ length: count }, (_, object) => {
            const at = index * BLOCK_FLOATS + object * PACKED.size;
            return { position: Vector3.FromArray(store.floats, at), turn: Quaternion.FromArray(store.floats, at + PACKED.turn) };
        }),
    );
    expect([packed.length, tile.count]).toEqual([records.length / RECORD.size, records.length / RECORD.size]);
    let worst = 0;
    for (let at = 0; at < records.length; at += RECORD.size) {
        const { turn } = findAt(packed, Vector3.FromArray(records, at + RECORD.position));
        [Vector3.Right(), Vector3.Up(), Vector3.Forward()].forEach((axis, row) => {
            const turned = axis.applyRotationQuaternion(turn.normalizeToNew()).scale(turn.length());
            worst = Math.max(worst, Vector3.Distance(turned, Vector3.FromArray(records, at + 3 * row)));
        });
    }
    expect(worst).toBeLessThan(1e-5);
    const covered = tile.blocks.reduce((sum, { bounds: box }) => sum + (box.maxX - box.minX) * (box.maxZ - box.minZ), 0);
    expect(covered).toBeLessThan(1.4 * 300 * 300);
    expect(tile.blocks.length).toBe(Math.ceil(tile.count / BLOCK_OBJECTS));
});

test("on a flight, a pass draws every object in view and few others, and the store reuses its blocks", () => {
    const uploads = watchUploads(host.engine);
    const store = new ObjectStore(host.scene);
    const set = new TileSet(rule, SIZED, undefined, (request) => new ImpostorTile(request, SIZED, store));
    const [list, viewers, pass] = [new BlockList(set), new Viewers(), new Pass(false)];
    const batch = new ImpostorBatch(new StandardMaterial("card", host.scene), {}, new TransformNode("terrain", host.scene), true);
    const sizes = [];
    for (let step = 0; step < 48; step++) {
        const x = 700 * (step >> 3) + 1.5 * step;
        const eye = new Vector3(x, SLOPE.heightAt(x, 0) + 20, 0);
        viewers.update([{ x, y: eye.y, z: 0, isOrthographic: false }] as any);
        set.update(viewers);
        for (const tile of set.wanted) {
            tile.fill(joinRecords([placeObjects(tile.request, SLOPE)]));
            set.accept(tile);
        }
        const turn = (step >> 2) + step / 80;
        const view = Matrix.LookAtLH(eye, eye.add(new Vector3(Math.cos(turn), 0, Math.sin(turn))), Vector3.Up());
        const toClip = view.multiply(Matrix.PerspectiveFovLH(0.8, 1.8, 1, 5000));
        pass.frustum.setFromMatrix(toClip.m, false);
        list.update(viewers);
        batch.gather(pass, list, viewers);

        // The objects as the shader finds them, from the uploaded instances and the store.
        const [mesh] = batch.meshes;
        const instances = uploads.get(mesh.getVertexBuffer("world0").getBuffer());
        const drawn = new Set();
        for (let at = 0; at < 20 * mesh.forcedInstanceCount; at += 20) {
            const first = 4 * (2048 * instances[at + 17] + instances[at + 16]);
            for (let from = first; from < first + BLOCK_FLOATS; from += PACKED.size) {
                const footX = store.floats[from] + instances[at + 12] + mesh.position.x;
                drawn.add(`${Math.round(footX)} ${store.floats[from + 1]}`);
            }
        }
        const seen = [];
        for (const tile of set.filled) {
            tile.forEachObject((...values) => {
                const foot = Vector3.FromArray(values);
                const spot = Vector3.TransformCoordinates(foot, toClip);
                const isInView = Math.max(Math.abs(spot.x), Math.abs(spot.y), Math.abs(spot.z)) < 1;
                if (isInView && Vector3.Distance(foot, eye) < 400) seen.push(`${Math.round(foot.x)} ${foot.y}`);
            });
        }
        expect(seen.length).toBeGreaterThan(1500);
        expect(seen.filter((key) => !drawn.has(key))).toEqual([]);
        expect(batch.count).toBeLessThan(2.5 * seen.length);
        sizes.push(store.floats.length);
    }
    expect(sizes.at(-1)).toBeLessThan(1.5 * sizes[15]);
    uploads.count = 0;
    batch.gather(pass, list, viewers);
    expect(uploads.count).toBe(0);
});

test("a pass's eye is found from its frustum, in perspective and in parallel", () => {
    const from = new Vector3(120, 40, -70);
    const view = Matrix.LookAtRH(from, Vector3.Zero(), Vector3.Up());
    const eyeOf = (lens) => {
        const [frustum, row] = [new Frustum(), new Float32Array(4)];
        frustum.setFromMatrix(view.multiply(lens).m, false);
        writeEye(frustum, new Vector3(100, 0, 0), row, 0);
        return [...row];
    };
    const closeTo = (values) => values.map((value) => expect.closeTo(value, 2));
    expect(eyeOf(Matrix.PerspectiveFovRH(0.8, 1.8, 1, 5000))).toEqual(closeTo([20, 40, -70, 1]));
    expect(eyeOf(Matrix.PerspectiveFovRH(0.002, 1.8, 1, 5000))[3]).toBe(1);
    expect(eyeOf(Matrix.OrthoOffCenterRH(-30, 50, -20, 20, 1, 500))).toEqual(closeTo([...from.normalizeToNew().asArray(), 0]));
});

test("a faint image gets the cut-off that keeps its area, and its mean colour ignores the empty texels", () => {
    // A quarter of the texels have a coverage of 0.4, and the others 0.2. The mean is a quarter.
    const pixels = Uint8Array.from({ length: 4 * 64 }, (_, at) => (at % 32 < 8 ? 102 : 51) * [1, 1 / 3, 0, 1][at % 4]);
    expect(cutOffsOf(pixels, 2)).toEqual([0.4, 0.4]);
    expect(meanOverCovered(pixels)).toEqual([1, 1 / 3, 0]);
});
