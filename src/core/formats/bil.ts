import { readBilHeader, SAMPLE_TYPES, type BilHeader } from "./bilHeader.js";
import { swapBytes } from "./byteOrder.js";
import type { HeightmapOptions } from "./options.js";
import { checkGridSize, unreadable, type Meaning, type Raster, type Samples } from "./raster.js";
import { asLevelsIfStretched } from "./stretch.js";
import { isBigEndian16, isPlainlyBigEndianFloats } from "./sampleGuesses.js";

/** No sea is deeper than this, so a lower 16-bit value, other than a void, shows that the samples have no sign. */
const DEEPEST = -12000;
const HIGHEST_VOID = -32766;

/** Reads the first band of bare samples that a .hdr file describes: BIL, BIP, BSQ, FLT or ENVI. */
export function decodeBil(bytes: Uint8Array, fileName: string, options: HeightmapOptions, headerText = ""): Raster {
    const header = readBilHeader(headerText, fileName, bytes.length);
    const { columns, rows, type, noData, cell } = header;
    checkGridSize(columns, rows);
    const size = SAMPLE_TYPES[type].BYTES_PER_ELEMENT;
    const band = copyFirstBand(bytes, header, fileName);

    let isBigEndian = options.byteOrder?.startsWith("big") ?? header.isBigEndian;
    if (size === 2) isBigEndian ??= isBigEndian16(band, columns, fileName);
    if (type === "float32") isBigEndian ??= isPlainlyBigEndianFloats(band);
    if (isBigEndian) swapBytes(band, size);

    const stored = new SAMPLE_TYPES[type](band.buffer);
    const values = header.isSignUnstated ? withLikelySign(stored, noData) : stored;
    const raster = { values, columns, rows, meaning: meaningOf(header, options), noData, cell };
    const isUnsigned = type.startsWith("uint") && values === stored;
    return asLevelsIfStretched(raster, isUnsigned ? 8 * size : undefined, options);
}

function copyFirstBand(bytes: Uint8Array, header: BilHeader, fileName: string): Uint8Array<ArrayBuffer> {
    const { columns, rows, bands, type, layout, skipBytes } = header;
    const size = SAMPLE_TYPES[type].BYTES_PER_ELEMENT;
    const sampleStep = layout === "bip" ? size * bands : size;
    const unpaddedRow = columns * size * (layout === "bsq" ? 1 : bands);
    const rowStep = Math.max(header.rowBytes ?? 0, unpaddedRow);
    if (![bands - 1, skipBytes, rowStep].every((count) => Number.isInteger(count) && count >= 0)) {
        throw unreadable(fileName, "its header's counts of bands and bytes must be whole numbers");
    }
    const needed = skipBytes + (rows - 1) * rowStep + unpaddedRow;
    // A file twice as long as its header says has larger samples, which would read as noise.
    const isTooLong = bytes.length - skipBytes >= 2 * rows * rowStep * (layout === "bsq" ? bands : 1);
    if (bytes.length < needed || isTooLong) {
        throw unreadable(
            fileName,
            `its header gives ${columns} × ${rows} samples of ${8 * size} bits, which need ${needed} bytes, but it has ` +
                `${bytes.length}. It is truncated, or the header is another file's`,
        );
    }

    const band = new Uint8Array(columns * rows * size);
    for (let row = 0; row < rows; row++) {
        const from = skipBytes + row * rowStep;
        const to = row * columns * size;
        if (sampleStep === size) {
            band.set(bytes.subarray(from, from + columns * size), to);
            continue;
        }
        for (let column = 0; column < columns; column++) {
            for (let byte = 0; byte < size; byte++) band[to + column * size + byte] = bytes[from + column * sampleStep + byte];
        }
    }
    return band;
}

/** The format's default is no sign, but GTOPO30, SRTM and many others store signed heights without saying so. */
function withLikelySign(values: Samples, noData = 0): Samples {
    if (values instanceof Uint32Array && noData < 2 ** 31) return new Int32Array(values.buffer);
    if (!(values instanceof Uint16Array) || noData >= 2 ** 15) return values;
    const signed = new Int16Array(values.buffer);
    const isUnsigned = noData >= 0 && signed.some((value) => value < DEEPEST && value > HIGHEST_VOID);
    return isUnsigned ? values : signed;
}

function meaningOf({ type, scale = 1, offset = 0, unit = 1, cell }: BilHeader, options: HeightmapOptions): Meaning {
    const isFloat = type.startsWith("float");
    if (isFloat && scale === 1 && offset === 0 && unit === 1) return { kind: "float", origin: cell ? "survey" : "file" };
    if (!cell && options.maxHeight !== undefined && /^uint(8|16)$/.test(type)) {
        return { kind: "levels", fullScale: type === "uint8" ? 255 : 65535 };
    }
    return { kind: "metres", step: isFloat ? 0 : 1, scale, offset, unit };
}
