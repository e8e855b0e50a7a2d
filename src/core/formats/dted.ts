// DTED levels 0 to 2, as in MIL-PRF-89020B.
import { convertWithGdal } from "./advice.js";
import { headOf } from "./heightmapFile.js";
import { checkGridSize, unreadable, type Raster } from "./raster.js";

/** The user header label, the data set's identification and its accuracy. */
const HEADER_BYTES = 80 + 648 + 2700;
/** The first header: the latitude of the south edge, the spacing east and north, and the counts of columns and rows. */
const USER_HEADER = /UHL.{9}(\d{3})(\d\d)(\d\d)([NS])(\d{4})(\d{4}).{19}(\d{4})(\d{4})/s;
const TENTHS_OF_A_SECOND = 36000;
const COLUMN_MARK = 0xaa;
const BYTES_BEFORE_COLUMN = 8;
const BYTES_AFTER_COLUMN = 4;
const VOID = -32767;
/** Some writers use two's complement, whose small negative numbers read as depths beyond this. */
const DEEPEST = -16000;

/** Reads a tile. It is stored column by column from the west, each from the south. Columns lie further apart near the poles. */
export function decodeDted(bytes: Uint8Array, fileName: string): Raster {
    const header = USER_HEADER.exec(headOf(bytes));
    if (!header) throw unreadable(fileName, "its DTED header is damaged");
    const [, degrees, minutes, seconds, , eastStep, northStep, columns, rows] = header.map(Number);
    checkGridSize(columns, rows);
    const start = header.index + HEADER_BYTES;
    const columnBytes = BYTES_BEFORE_COLUMN + 2 * rows + BYTES_AFTER_COLUMN;
    if (bytes.length < start + columns * columnBytes) {
        throw unreadable(
            fileName,
            `it is too short for a DTED tile of ${columns} × ${rows} samples. Unless it is truncated, it is a partial tile. ` +
                convertWithGdal(fileName),
        );
    }

    const values = new Int16Array(columns * rows);
    for (let column = 0; column < columns; column++) {
        const record = start + column * columnBytes;
        if (bytes[record] !== COLUMN_MARK) throw unreadable(fileName, `its DTED data is damaged at column ${column}`);
        for (let row = rows - 1, at = record + BYTES_BEFORE_COLUMN; row >= 0; row--, at += 2) {
            values[row * columns + column] = heightOf((bytes[at] << 8) | bytes[at + 1]);
        }
    }
    const south = (degrees + minutes / 60 + seconds / 3600) * (header[4] === "S" ? -1 : 1);
    const x = eastStep / TENTHS_OF_A_SECOND;
    const y = northStep / TENTHS_OF_A_SECOND;
    const north = south + (y * (rows - 1)) / 2;
    return { values, columns, rows, meaning: { kind: "metres", step: 1 }, noData: VOID, cell: { x, y, north, unit: "degree" } };
}

/** The top bit is the sign, and the rest is the magnitude. */
function heightOf(word: number): number {
    if (word < 0x8000) return word;
    const height = 0x8000 - word;
    return height < DEEPEST && height !== VOID ? word - 0x10000 : height;
}
