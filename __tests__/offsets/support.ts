import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { OffsetGrid } from "../../src/core/offsets/offsetGrid.js";
import { centredLattice } from "../../src/core/heightfield/lattice.js";

export const soils = ["a", "b"].map((name) => ({ name, albedo: Color3.Gray() }));

export function mapOf(columns, rows, heightAt) {
    const heights = new Float32Array(columns * rows).map((_, at) => heightAt(at % columns, Math.floor(at / columns)));
    return { heights, columns, rows };
}

/** Hills, with a cliff that runs slantwise through them. */
export const rough = (column, row) =>
    9 * Math.sin(column / 23) * Math.cos(row / 17) + Math.sin(column * 0.9 + row * 0.6) + (column + row / 3 > 150 ? 25 : 0);

/** Sideways waves that fold the ground over, and fade to nothing at the map's edge. */
export function wavesOf(columns, rows, metres) {
    const values = new Float32Array(3 * columns * rows);
    for (let row = 1; row < rows - 1; row++) {
        for (let column = 1; column < columns - 1; column++) {
            const fade = Math.min(1, Math.min(column, row, columns - 1 - column, rows - 1 - row) / 8);
            const wave = [Math.sin(column * 0.7 + row * 0.2), Math.sin(column * 0.3) / 4, Math.cos(row * 0.6 - column * 0.3)];
            values.set(
                wave.map((part) => part * fade * metres),
                3 * (row * columns + column),
            );
        }
    }
    return { values, columns, rows };
}

/** A grid with cells of one metre. */
export function gridOf({ heights, columns, rows }, offsets) {
    return new OffsetGrid({
        lattice: centredLattice(columns, rows, columns - 1, rows - 1),
        samples: { heights },
        offsets: { ...offsets, channels: 3, unit: 1 },
        isTopDown: true,
        subdivision: 1,
    });
}

export const drawnChunksOf = (terrain) => terrain.getChildMeshes().filter((mesh) => mesh.chunkShading && mesh.isEnabled(false));

/** The ends of the drawn edges that have a triangle on only one side. A sliver's two windings count as one triangle. */
export function openEdgesOf(terrain) {
    const open = new Map();
    for (const mesh of drawnChunksOf(terrain)) {
        const { vertices, origin, span } = mesh.chunkShading.data;
        const indices = mesh.getIndices();
        const pointOf = (vertex) => origin.map((start, axis) => start + (span[axis] / 65535) * vertices[4 * vertex + axis]);
        let last = "";
        for (let at = 0; at < mesh.subMeshes[0].indexCount; at += 3) {
            const corners = [0, 1, 2].map((corner) => pointOf(indices[at + corner]).join()).sort();
            if (corners.join(" ") === last) continue;
            last = corners.join(" ");
            for (const edge of [`${corners[0]} ${corners[1]}`, `${corners[1]} ${corners[2]}`, `${corners[0]} ${corners[2]}`])
                if (!open.delete(edge)) open.set(edge, true);
        }
    }
    const edges = [...open.keys()].map((edge) => edge.split(" ")).filter(([from, to]) => from !== to);
    return edges.flatMap((ends) => ends.map((end) => end.split(",").map(Number)));
}
