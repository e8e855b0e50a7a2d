// A version 1 save's offset map was made into an ordinary mesh. Its soils and objects lie on that mesh's vertices, so it still is.
import { resample, type Taps } from "../heightfield/pageGrid.js";
import type { Lattice } from "../heightfield/lattice.js";
import type { RawMesh } from "../mesh/meshData.js";
import type { StoredOffsets } from "./offsetMap.js";

/** `isTopDown` says that the top of the picture is at +z. Offsets are stretched over the lattice, with samples on its edges. */
export function wholeMeshOf(heights: Float32Array, lattice: Lattice, offsets: StoredOffsets, isTopDown: boolean): RawMesh {
    const { originX, originZ, cellX, cellZ, lastColumn, lastRow } = lattice;
    const taps = (last: number, count: number, isReversed: boolean): Taps => {
        const places = Array.from({ length: last + 1 }, (_, step) => ((isReversed ? last - step : step) / last) * (count - 1));
        return { index: Int32Array.from(places), weight: Float32Array.from(places, (place) => place % 1) };
    };
    const both: [Taps, Taps] = [taps(lastColumn, offsets.columns, false), taps(lastRow, offsets.rows, isTopDown)];
    const planeOf = (axis: number): Float32Array =>
        new Float32Array(offsets.columns * offsets.rows).map((_, point) => offsets.unit * offsets.values[3 * point + axis]);
    const [right, up, top] = [0, 1, 2].map((axis) => resample(planeOf(axis), offsets.columns, both));
    const across = lastColumn + 1;
    const positions = new Float32Array(3 * heights.length);
    const indices = new Uint32Array(6 * lastColumn * lastRow);
    let count = 0;
    const add = (a: number, b: number, c: number): void => {
        if (Number.isNaN(heights[a] + heights[b] + heights[c])) return;
        indices[count++] = a;
        indices[count++] = b;
        indices[count++] = c;
    };
    for (let row = 0, at = 0; row <= lastRow; row++) {
        for (let column = 0; column < across; column++, at++) {
            positions[3 * at] = originX + column * cellX + right[at];
            positions[3 * at + 1] = (heights[at] || 0) + up[at];
            positions[3 * at + 2] = originZ + row * cellZ + (isTopDown ? top[at] : -top[at]);
            if (row === lastRow || column === lastColumn) continue;
            add(at, at + 1, at + across);
            add(at + 1, at + across + 1, at + across);
        }
    }
    return { name: "heightmap", positions, indices: indices.slice(0, count), isDoubleSided: false };
}
