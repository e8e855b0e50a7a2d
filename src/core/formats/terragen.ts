// Terragen's terrain file: a list of tagged values, the last of which is the heights.
import { headOf } from "./heightmapFile.js";
import { checkGridSize, unreadable, type Raster } from "./raster.js";

const SIGNATURE_BYTES = 16;
const TAG_BYTES = 4;
/** How many bytes follow each tag. Those of ALTW are followed in turn by the samples. */
const VALUE_BYTES: Partial<Record<string, number>> = { SIZE: 4, XPTS: 4, YPTS: 4, SCAL: 12, CRAD: 4, CRVM: 4, ALTW: 4 };
const DEFAULT_SCALE = 30;

/** Reads signed 16-bit samples, stored from the south. */
export function decodeTerragen(bytes: Uint8Array, fileName: string): Raster {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const { SIZE, XPTS, YPTS, SCAL, ALTW } = findValues(bytes, fileName);
    const side = SIZE ? view.getUint16(SIZE, true) + 1 : 0;
    const columns = XPTS ? view.getUint16(XPTS, true) : side;
    const rows = YPTS ? view.getUint16(YPTS, true) : side;
    checkGridSize(columns, rows);
    let at = ALTW + 4;
    if (bytes.length < at + 2 * columns * rows) {
        throw unreadable(fileName, `it is too short for a Terragen terrain of ${columns} × ${rows} samples, so it is truncated`);
    }

    // Metres to Terragen's unit along each axis.
    const [x, y, z] = [0, 4, 8].map((offset) => (SCAL ? view.getFloat32(SCAL + offset, true) : DEFAULT_SCALE));
    const step = (view.getInt16(ALTW, true) / 65536) * z;
    const base = view.getInt16(ALTW + 2, true) * z;
    // Samples become metres here, because as stored they pass through values that usually mark holes, such as -32768.
    const values = new Float32Array(columns * rows);
    for (let row = rows - 1; row >= 0; row--) {
        for (let column = 0; column < columns; column++, at += 2) {
            values[row * columns + column] = base + step * view.getInt16(at, true);
        }
    }
    return { values, columns, rows, meaning: { kind: "metres", step: Math.abs(step) }, cell: { x, y, unit: 1 } };
}

/** Where the value of each tag starts. */
function findValues(bytes: Uint8Array, fileName: string): Record<string, number> {
    const head = headOf(bytes);
    const starts: Record<string, number> = {};
    let at = SIGNATURE_BYTES;
    while (!starts.ALTW) {
        const tag = head.slice(at, at + TAG_BYTES);
        const length = VALUE_BYTES[tag];
        if (!length || at + TAG_BYTES + length > head.length) {
            throw unreadable(fileName, "its Terragen header is truncated or damaged");
        }
        starts[tag] = at + TAG_BYTES;
        at += TAG_BYTES + length;
    }
    return starts;
}
