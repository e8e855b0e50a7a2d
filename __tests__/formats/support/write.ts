// Writers made from the specifications, so that no decoder is checked only against its own library.
import { deflateSync } from "node:zlib";
import { sequence } from "./load.js";

export type NumberType = "Uint8" | "Int16" | "Uint16" | "Int32" | "Uint32" | "BigUint64" | "Float32" | "Float64";
const bytesOf = (type: NumberType): number => Number(/\d+/.exec(type)![0]) / 8;

export function pack(type: NumberType, values: number[], bigEndian = false): Buffer {
    const view: any = new DataView(new ArrayBuffer(values.length * bytesOf(type)));
    values.forEach((value, i) => view[`set${type}`](i * bytesOf(type), type === "BigUint64" ? BigInt(value) : value, !bigEndian));
    return Buffer.from(view.buffer);
}

function packBits(bits: string): Buffer {
    return Buffer.from((bits.match(/.{1,8}/g) ?? []).map((byte) => parseInt(byte.padEnd(8, "0"), 2)));
}

export interface PngSpec {
    columns: number;
    rows: number;
    samples: number[];
    depth?: number;
    colourType?: number;
    interlaced?: boolean;
    chunks?: Record<string, number[]>;
    /** The size that the header claims, if not the true one. */
    claims?: [number, number];
    /** Compressed data to use in place of the samples. */
    pixels?: Buffer;
}

/** The pass of each pixel in an 8 × 8 block. */
const ADAM7 = ["16462646", "77777777", "56565656", "77777777", "36463646", "77777777", "56565656", "77777777"];

export function writePng({
    columns,
    rows,
    samples,
    depth = 8,
    colourType = 0,
    interlaced,
    chunks = {},
    claims,
    pixels,
}: PngSpec): Buffer {
    const channels = samples.length / (columns * rows);
    const lines: Buffer[] = [];
    for (const pass of interlaced ? "1234567" : "1") {
        let above: Buffer | undefined;
        for (let y = 0; y < rows; y++) {
            const bits = samples
                .slice(y * columns * channels, (y + 1) * columns * channels)
                .filter((_, i) => !interlaced || ADAM7[y % 8][Math.floor(i / channels) % 8] === pass)
                .map((sample) => sample.toString(2).padStart(depth, "0"));
            if (bits.length === 0) continue;
            const line = packBits(bits.join(""));
            const upFilter = 2;
            lines.push(Buffer.from([upFilter, ...line.map((byte, i) => byte - (above?.[i] ?? 0))]));
            above = line;
        }
    }
    const header = [...pack("Uint32", claims ?? [columns, rows], true), depth, colourType, 0, 0, interlaced ? 1 : 0];
    const all = Object.entries({ IHDR: header, ...chunks, IDAT: pixels ?? deflateSync(Buffer.concat(lines)), IEND: [] });
    return Buffer.concat([
        Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
        ...all.map(([type, body]) => pngChunk(type, Buffer.from(body))),
    ]);
}

function pngChunk(type: string, body: Buffer): Buffer {
    const checked = Buffer.concat([Buffer.from(type), body]);
    let crc = -1;
    for (const byte of checked) {
        crc ^= byte;
        for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return Buffer.concat([pack("Uint32", [body.length], true), checked, pack("Uint32", [~crc >>> 0], true)]);
}

export interface TiffSpec {
    columns: number;
    rows: number;
    samples: number[];
    type?: NumberType;
    bigEndian?: boolean;
    bigTiff?: boolean;
    compression?: keyof typeof TIFF_CODECS;
    predictor?: boolean;
    /** The side of a tile; strips if left out. */
    tile?: number;
    rowsPerStrip?: number;
    planar?: boolean;
    /** Blocks that the file leaves out. */
    sparse?: number[];
    cell?: [number, number];
    topLeft?: [number, number];
    /** Whole numbers under 65536 are codes. Other numbers and text go into tags of their own. */
    geoKeys?: Record<number, number | string>;
    tags?: Record<number, Tag>;
    /** Unsigned samples of this many bits, packed into bytes, in place of `type`. */
    bits?: number;
    /** The image that follows in the file, such as an overview or a mask. */
    next?: TiffSpec;
}
type Tag = string | [NumberType, number[]];
const TIFF_TYPES: Partial<Record<NumberType, number>> = { Uint16: 3, Uint32: 4, Float64: 12, BigUint64: 16 };

const TIFF_CODECS = {
    none: { id: 1, compress: (block: Buffer) => block },
    lzw: { id: 5, compress: lzw },
    deflate: { id: 8, compress: (block: Buffer) => deflateSync(block) },
    zstd: { id: 50000, compress: storedZstd },
};

/** `start` is where in the file this image begins, if it follows another. */
export function writeTiff(spec: TiffSpec, start = 0): Buffer {
    const { columns, rows, samples, type = "Int16", bigEndian, bigTiff, compression = "none", tile, cell, geoKeys } = spec;
    const put = (as: NumberType, ...values: number[]): Buffer => pack(as, values, bigEndian);
    const [offsetType, offsetBytes]: [NumberType, number] = bigTiff ? ["BigUint64", 8] : ["Uint32", 4];
    const bands = samples.length / (columns * rows);
    const parts = tiffBlocks(spec, bands).map((block, index) => {
        if (spec.sparse?.includes(index)) return Buffer.alloc(0);
        return TIFF_CODECS[compression].compress(block);
    });
    const offsetOf = (part: number): number =>
        parts.slice(0, part).reduce((sum, { length }) => sum + length, start + 2 * offsetBytes);
    const offsets: Tag = [offsetType, sequence(parts.length, offsetOf)];
    const sizes: Tag = [offsetType, parts.map(({ length }) => length)];
    const short = (...values: number[]): Tag => ["Uint16", values];
    const doubles: number[] = [];
    let texts = "";
    const keys = Object.entries(geoKeys ?? {}).flatMap(([key, value]) => {
        if (typeof value === "string") {
            texts += `${value}|`;
            return [Number(key), 34737, value.length + 1, texts.length - value.length - 1];
        }
        const isCode = Number.isInteger(value) && value < 65536;
        return isCode ? [Number(key), 0, 1, value] : [Number(key), 34736, 1, doubles.push(value) - 1];
    });
    const isFloat = type.startsWith("Float");

    const tags: Record<number, Tag> = {
        256: short(columns),
        257: short(rows),
        258: short(...sequence(bands, () => spec.bits ?? 8 * bytesOf(type))),
        259: short(TIFF_CODECS[compression].id),
        262: short(bands >= 3 ? 2 : 1),
        277: short(bands),
        284: short(spec.planar ? 2 : 1),
        317: short(spec.predictor ? (isFloat ? 3 : 2) : 1),
        339: short(...sequence(bands, () => (isFloat ? 3 : type.startsWith("Int") ? 2 : 1))),
        ...(tile
            ? { 322: short(tile), 323: short(tile), 324: offsets, 325: sizes }
            : { 273: offsets, 278: short(spec.rowsPerStrip ?? rows), 279: sizes }),
        ...(cell && { 33550: ["Float64", [...cell, 0]], 33922: ["Float64", [0, 0, 0, ...(spec.topLeft ?? [5e5, 4e6]), 0]] }),
        ...(geoKeys && { 34735: short(1, 1, 0, keys.length / 4, ...keys) }),
        ...(doubles.length > 0 && { 34736: ["Float64", doubles] }),
        ...(texts && { 34737: texts }),
        ...spec.tags,
    };
    const entries = Object.entries(tags).flatMap(([id, tag]) => {
        const isText = typeof tag === "string";
        const data = isText ? Buffer.from(`${tag}\0`) : put(tag[0], ...tag[1]);
        const value =
            data.length <= offsetBytes ? Buffer.concat([data], offsetBytes) : put(offsetType, offsetOf(parts.push(data) - 1));
        return [
            put("Uint16", Number(id), isText ? 2 : TIFF_TYPES[tag[0]]!),
            put(offsetType, isText ? data.length : tag[1].length),
            value,
        ];
    });
    const image = Buffer.concat([
        Buffer.from(bigEndian ? "MM" : "II"),
        bigTiff ? put("Uint16", 43, 8, 0) : put("Uint16", 42),
        put(offsetType, offsetOf(parts.length)),
        ...parts,
        put(bigTiff ? "BigUint64" : "Uint16", entries.length / 3),
        ...entries,
    ]);
    if (!spec.next) return Buffer.concat([image, put(offsetType, 0)]);
    // The next image is written as a whole file, whose header says where its directory is.
    const next = writeTiff({ ...spec.next, bigEndian, bigTiff }, start + image.length + offsetBytes);
    return Buffer.concat([image, next.subarray(offsetBytes, 2 * offsetBytes), next]);
}

function tiffBlocks(spec: TiffSpec, bands: number): Buffer[] {
    const { columns, rows, samples, type = "Int16", tile, planar } = spec;
    const [width, height, stride] = [tile ?? columns, tile ?? spec.rowsPerStrip ?? rows, planar ? 1 : bands];
    const difference = (values: number[]): number[] => values.map((value, i) => value - (values[i - stride] ?? 0));
    const encode = (row: number[]): Buffer => {
        const { bits } = spec;
        if (bits) return packBits(row.map((value) => (value % 2 ** bits).toString(2).padStart(bits, "0")).join(""));
        if (!spec.predictor || !type.startsWith("Float"))
            return pack(type, spec.predictor ? difference(row) : row, spec.bigEndian);
        const bytes = pack(type, row, true);
        return Buffer.from(
            difference(sequence(bytes.length, (i) => bytes[(i % row.length) * bytesOf(type) + Math.floor(i / row.length)])),
        );
    };
    const blocks: Buffer[] = [];
    for (let plane = 0; plane < bands / stride; plane++) {
        for (let top = 0; top < rows; top += height) {
            for (let left = 0; left < columns; left += width) {
                const lines = sequence(tile ?? Math.min(height, rows - top), (y) => top + y).map((y) =>
                    sequence(width * stride, (i) => {
                        const x = left + Math.floor(i / stride);
                        return x < columns && y < rows ? samples[(y * columns + x) * bands + plane + (i % stride)] : 77;
                    }),
                );
                blocks.push(Buffer.concat(lines.map(encode)));
            }
        }
    }
    return blocks;
}

/** A Zstandard frame of one stored block. */
function storedZstd(bytes: Buffer): Buffer {
    const blockHeader = pack("Uint32", [(bytes.length << 3) | 1]).subarray(0, 3);
    return Buffer.concat([Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x58), blockHeader, bytes]);
}

function lzw(bytes: Buffer): Buffer {
    const table = new Map<string, number>();
    let bits = "";
    const emit = (code: number): void => void (bits += code.toString(2).padStart((258 + table.size).toString(2).length, "0"));
    const codeOf = (word: string): number => table.get(word) ?? word.charCodeAt(0);
    emit(256);
    let word = "";
    for (const letter of bytes.toString("latin1")) {
        if (word && !table.has(word + letter)) {
            emit(codeOf(word));
            table.set(word + letter, 258 + table.size);
            word = "";
            if (258 + table.size === 4094) {
                emit(256);
                table.clear();
            }
        }
        word += letter;
    }
    emit(codeOf(word));
    table.set("", 0);
    emit(257);
    return packBits(bits);
}

export interface ExrSpec {
    columns: number;
    rows: number;
    /** In alphabetical order, as the format asks. */
    channels: Record<string, number[]>;
    origin?: [number, number];
    bottomUp?: boolean;
    tile?: number;
    claims?: [number, number];
}

/** Uncompressed 32-bit floats. */
export function writeExr({
    columns,
    rows,
    channels,
    origin = [0, 0],
    bottomUp,
    tile,
    claims = [columns, rows],
}: ExrSpec): Buffer {
    const ints = (...values: number[]): Buffer => pack("Int32", values);
    const attribute = (name: string, type: string, ...value: Buffer[]): Buffer =>
        Buffer.concat([Buffer.from(`${name}\0${type}\0`), ints(Buffer.concat(value).length), ...value]);
    const window = ints(...origin, origin[0] + claims[0] - 1, origin[1] + claims[1] - 1);
    const list = Object.keys(channels).flatMap((name) => [Buffer.from(`${name}\0`), ints(2, 0, 1, 1)]);
    const header = Buffer.concat([
        ints(20000630, tile ? 0x202 : 2),
        attribute("channels", "chlist", ...list, Buffer.of(0)),
        attribute("compression", "compression", Buffer.of(0)),
        attribute("dataWindow", "box2i", window),
        attribute("displayWindow", "box2i", window),
        attribute("lineOrder", "lineOrder", Buffer.of(bottomUp ? 1 : 0)),
        ...(tile ? [attribute("tiles", "tiledesc", ints(tile, tile), Buffer.of(0))] : []),
        Buffer.of(0),
    ]);
    const [width, height] = [tile ?? columns, tile ?? 1];
    const blocks: Buffer[] = [];
    for (let top = 0; top < rows; top += height) {
        for (let left = 0; left < columns; left += width) {
            const data = sequence(Math.min(height, rows - top), (y) => (top + y) * columns).flatMap((row) =>
                Object.values(channels).flatMap((values) => values.slice(row + left, row + Math.min(left + width, columns))),
            );
            const place = tile ? ints(left / tile, top / tile, 0, 0) : ints(origin[1] + top);
            blocks.push(Buffer.concat([place, ints(4 * data.length), pack("Float32", data)]));
        }
    }
    const stored = bottomUp ? [...blocks].reverse() : blocks;
    const offsets = blocks.map(
        (block) => header.length + 8 * blocks.length + Buffer.concat(stored.slice(0, stored.indexOf(block))).length,
    );
    return Buffer.concat([header, pack("BigUint64", offsets), ...stored]);
}
