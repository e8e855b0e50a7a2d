import { AIR, type ColumnGenerator, type Layers } from "./volume.js";

/** The id of the block at a place. `step` is the spacing of the samples being taken. */
export type BlockAt = (x: number, y: number, z: number, step: number) => number;

/** Cells between the columns that are read whole, in search of ground that is thinner than a cell. */
const PROBE_SPACING = 16;
const MAX_PROBES = 4096;

/**
 * Makes columns from a function of single blocks. A coarse cell is solid if its middle block is, and then looks like the topmost
 * block under the air above it. Where probes find sheets that lie between the middles, every block at those heights is read.
 */
export function sampleBlocks(blockAt: BlockAt, { minY, maxY }: Layers): ColumnGenerator {
    const probes = new Map<string, [number, number]>();
    const last = { x: NaN, z: NaN, step: NaN, low: 0, high: 0 };
    const read: BlockAt = (x, y, z, step) => (y < maxY ? blockAt(x, y, z, step) : AIR);

    /** The heights between which one column has runs of solid that hold no cell's middle, or could miss one nearby. */
    function probe(x: number, z: number, step: number): [number, number] {
        const key = `${x} ${z} ${step}`;
        if (probes.has(key)) return probes.get(key)!;
        const found: [number, number] = [Infinity, -Infinity];
        let isEmpty = true;
        for (let y = minY, run = 0; y <= maxY; y++) {
            const isSolid = read(x, y, z, step) !== AIR;
            if (!isSolid && run > 0 && run < step) {
                found[0] = Math.min(found[0], y - run);
                found[1] = y;
            }
            run = isSolid ? run + 1 : 0;
            isEmpty &&= !isSolid;
        }
        // A sheet may have left the world here, or an island lie nearby, at any height.
        if (isEmpty) {
            found[0] = minY;
            found[1] = maxY;
        }
        if (probes.size > MAX_PROBES) probes.clear();
        probes.set(key, found);
        return found;
    }

    function findThinGround(x: number, z: number, step: number): void {
        const spacing = PROBE_SPACING * step;
        const left = spacing * Math.floor(x / spacing);
        const near = spacing * Math.floor(z / spacing);
        if (left === last.x && near === last.z && step === last.step) return;
        const found = [0, 1, 2, 3].map((corner) => probe(left + (corner & 1) * spacing, near + (corner >> 1) * spacing, step));
        const low = Math.min(...found.map(([low]) => low));
        const high = Math.max(...found.map(([, high]) => high));
        // A sheet can rise or sink between probes.
        Object.assign(last, { x: left, z: near, step, low: low - spacing / 4, high: high + spacing / 4 });
    }

    return (left, bottom, near, step, column) => {
        const half = step >> 1;
        const x = left + half;
        const z = near + half;
        for (let cell = 0; cell < column.length; cell++) column[cell] = read(x, bottom + cell * step + half, z, step);
        if (step === 1) return;
        findThinGround(x, z, step);
        const middleAt = (cell: number): number => bottom + cell * step + half;
        for (let cell = 0; cell < column.length; cell++) {
            const middle = middleAt(cell);
            if (column[cell] !== AIR) {
                if ((cell + 1 < column.length ? column[cell + 1] : read(x, middle + step, z, step)) !== AIR) continue;
                for (let top = middle, jump = half; jump > 0; jump >>= 1) {
                    const id = read(x, top + jump, z, step);
                    if (id === AIR) continue;
                    top += jump;
                    column[cell] = id;
                }
            } else if (middle + step > last.low && middle - step < last.high) {
                // Between this middle and the next, so that the top of thick ground below is not taken for a sheet.
                if (read(x, middle + step, z, step) !== AIR) continue;
                for (let y = middle + step - 1; y > middle && column[cell] === AIR; y--) column[cell] = read(x, y, z, step);
            }
        }
        // The lowest blocks have no middle below them.
        for (let y = bottom + half - 1; bottom === minY && y >= minY && column[0] === AIR; y--) column[0] = read(x, y, z, step);
    };
}
