// Turns a photograph the way that its EXIF tags ask, as image viewers do.
import type { RgbaImage } from "../soil/soilImages.js";

const ORIENTATION_TAG = 0x112;
const ENTRY_BYTES = 12;
const UPRIGHT = 1;

/** `exif` is a TIFF structure. If it is damaged, the image stays as it is stored. */
export function turnUpright(image: RgbaImage, exif: Uint8Array | undefined): RgbaImage {
    const orientation = exif ? readOrientation(exif) : UPRIGHT;
    if (orientation <= UPRIGHT || orientation > 8) return image;
    const reversesColumns = [2, 3, 7, 8].includes(orientation);
    const reversesRows = [3, 4, 6, 7].includes(orientation);
    const swapsAxes = orientation >= 5;

    const { columns, rows } = image;
    const stored = new Uint32Array(image.data.buffer, image.data.byteOffset, columns * rows);
    const turned = new Uint32Array(stored.length);
    for (let row = 0; row < rows; row++) {
        const y = reversesRows ? rows - 1 - row : row;
        for (let column = 0; column < columns; column++) {
            const x = reversesColumns ? columns - 1 - column : column;
            turned[swapsAxes ? x * rows + y : y * columns + x] = stored[row * columns + column];
        }
    }
    const data = new Uint8Array(turned.buffer);
    return swapsAxes ? { data, columns: rows, rows: columns } : { data, columns, rows };
}

function readOrientation(exif: Uint8Array): number {
    if (exif.length < 8) return UPRIGHT;
    const view = new DataView(exif.buffer, exif.byteOffset, exif.length);
    const isLittleEndian = exif[0] === "I".charCodeAt(0);
    const directory = view.getUint32(4, isLittleEndian);
    if (directory + 2 > exif.length) return UPRIGHT;
    const entriesEnd = directory + 2 + ENTRY_BYTES * view.getUint16(directory, isLittleEndian);
    for (let entry = directory + 2; entry + ENTRY_BYTES <= Math.min(entriesEnd, exif.length); entry += ENTRY_BYTES) {
        if (view.getUint16(entry, isLittleEndian) === ORIENTATION_TAG) return view.getUint16(entry + 8, isLittleEndian);
    }
    return UPRIGHT;
}
