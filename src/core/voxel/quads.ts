// What the mesher finds, and the weaver and the colliders read.

/**
 * A quad is seven numbers. Its face is twice its axis, plus 1 if it looks along that axis. It starts at a cell, and spans so many
 * rows and bits along the axes below. Its key is the block's id, and above that two bits of light for each corner, row first.
 */
export const QUAD = { face: 0, cell: 1, rows: 4, bits: 5, key: 6, size: 7 } as const;
export const ROW_AXIS = [2, 0, 0] as const;
export const BIT_AXIS = [1, 2, 1] as const;

export class QuadList {
    public values = new Int32Array(QUAD.size << 6);
    /** In numbers, not quads. */
    public length = 0;

    /** Returns where the new quad starts. */
    public add(): number {
        if (this.length === this.values.length) {
            const old = this.values;
            this.values = new Int32Array(2 * old.length);
            this.values.set(old);
        }
        this.length += QUAD.size;
        return this.length - QUAD.size;
    }
}

/** Writes the least corner of a quad, on the lattice of the cells' corners. */
export function readCorner(values: Int32Array, at: number, corner: Int32Array): void {
    for (let axis = 0; axis < 3; axis++) corner[axis] = values[at + QUAD.cell + axis];
    corner[values[at] >> 1] += values[at] & 1;
}

/** Whether going round a face by rows first, then bits, makes it look outwards. */
export const isRowsFirst = (face: number): boolean => ((face & 1) === 1) !== face >= 4;
