// hdrify's own readExr refuses files with one R or Z channel, which terrain tools write, ignores the data window's origin
// and holds four floats a pixel. So this file walks the blocks itself and uses hdrify's header parser and codecs.
import { parseExrHeader } from "hdrify/dist/exr/exrHeader.js";
import type { ExrChannel } from "hdrify/dist/exr/exrTypes.js";
import { getHalfToFloatLut } from "hdrify/dist/exr/halfFloat.js";
import { CODECS, HALF, pixelBytes, UINT, type Decompress } from "./exrCodecs.js";
import type { HeightmapOptions } from "./options.js";
import { checkGridSize, damaged, unreadable, type Raster } from "./raster.js";

const TILED_FLAG = 2;
const LONGEST_HEADER = 1 << 20;
const MAX_CHANNELS = 256;

/** The blocks that make up the full-size image. Scan lines are blocks as wide as it is. */
interface Layout {
    columns: number;
    rows: number;
    /** The number of the first scan line; undefined in a tiled file. */
    firstLine?: number;
    blockWidth: number;
    blockHeight: number;
    /** Where the table of block offsets starts. */
    table: number;
    channels: ExrChannel[];
    decompress: Decompress;
    bestRatio: number;
}

/** Reads the height channel of a single-part OpenEXR file. */
export function decodeExr(bytes: Uint8Array, fileName: string, options: HeightmapOptions): Raster {
    if (options.encoding && options.encoding !== "red") {
        throw unreadable(
            fileName,
            `encoding "${options.encoding}" is for 8-bit images, not EXR. Leave encoding out, or use "red"`,
        );
    }
    try {
        const layout = readLayout(bytes);
        const { columns, rows, channels } = layout;
        const named = (pattern: RegExp): ExrChannel | undefined => channels.find(({ name }) => pattern.test(name));
        const [red, green, blue] = [/(^|\.)r(ed)?$/i, /(^|\.)g(reen)?$/i, /(^|\.)b(lue)?$/i].map(named);
        const height =
            channels.length === 1 ? channels[0] : (named(/^height$/i) ?? red ?? named(/(^|\.)[yv]$/i) ?? named(/^z$/i));
        if (!height) {
            const names = channels.map(({ name }) => name).join(", ");
            throw unreadable(fileName, `none of its channels (${names}) is named height, R, Y or Z. Export the heights alone`);
        }
        const twins = height === red && !options.encoding ? [green, blue].filter((channel) => channel !== undefined) : [];
        const values = readChannel(bytes, layout, height, twins);
        if (!values)
            throw unreadable(fileName, `it is a colour image. Set encoding to "red" to take heights from that channel`, [
                "encoding",
            ]);
        return { values, columns, rows, meaning: { kind: "float", origin: "file" } };
    } catch (error) {
        throw damaged(fileName, "EXR", error);
    }
}

function readLayout(bytes: Uint8Array): Layout {
    // The parser refuses tiled files by their flag, though their header differs only by one attribute.
    const head = new Uint8Array(bytes.subarray(0, LONGEST_HEADER));
    const isTiled = (head[5] & TILED_FLAG) !== 0;
    head[5] &= ~TILED_FLAG;
    const { header, offset: table } = parseExrHeader(head);
    const { channels, dataWindow } = header;
    const [columns, rows] = [dataWindow.xMax - dataWindow.xMin + 1, dataWindow.yMax - dataWindow.yMin + 1];
    checkGridSize(columns, rows);
    if (channels.length > MAX_CHANNELS) throw new Error(`it has ${channels.length} channels, and the limit is ${MAX_CHANNELS}`);
    if (channels.some(({ xSampling, ySampling }) => xSampling !== 1 || ySampling !== 1))
        throw new Error("a channel is subsampled");
    const [lines, decompress, bestRatio] = CODECS[header.compression];
    const common = { columns, rows, table, channels, decompress, bestRatio };
    if (!isTiled) return { ...common, firstLine: dataWindow.yMin, blockWidth: columns, blockHeight: lines };

    const attribute = "tiles\0tiledesc\0";
    const at = new TextDecoder("latin1").decode(head.subarray(0, table)).indexOf(attribute);
    if (at < 0) throw new Error("the tile size is missing");
    const size = new DataView(head.buffer, at + attribute.length + 4);
    return { ...common, blockWidth: size.getUint32(0, true), blockHeight: size.getUint32(4, true) };
}

/** The values of `channel`; undefined if one of `twins` is neither the same picture nor empty. */
function readChannel(bytes: Uint8Array, layout: Layout, channel: ExrChannel, twins: ExrChannel[]): Float32Array | undefined {
    const { columns, rows, firstLine, blockWidth, blockHeight, table, channels, decompress, bestRatio } = layout;
    const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const across = Math.ceil(columns / blockWidth);
    const count = across * Math.ceil(rows / blockHeight);
    if (table + 16 * count > bytes.length) throw new Error("the table of blocks is incomplete");

    // Every block is found before the heights are allocated.
    const blocks = Array.from({ length: count }, (_, index) => {
        const [left, top] = [(index % across) * blockWidth, Math.floor(index / across) * blockHeight];
        const [width, height] = [Math.min(blockWidth, columns - left), Math.min(blockHeight, rows - top)];
        const start = Number(file.getBigUint64(table + 8 * index, true));
        const dataStart = start + (firstLine === undefined ? 20 : 8);
        if (
            dataStart > bytes.length ||
            file.getInt32(start, true) !== (firstLine === undefined ? index % across : firstLine + top)
        ) {
            throw new Error(`row ${top} is missing`);
        }
        const dataSize = file.getUint32(dataStart - 4, true);
        if (dataStart + dataSize > bytes.length) throw new Error(`it ends in row ${top}`);
        if (dataSize * bestRatio < width * height * pixelBytes(channels)) throw new Error(`row ${top} is incomplete`);
        return { left, top, width, height, dataStart, dataSize };
    });

    const values = new Float32Array(columns * rows);
    const twinRow = new Float32Array(columns);
    for (const { left, top, width, height, dataStart, dataSize } of blocks) {
        // Whatever the codec, a block that it could not shrink is stored plain.
        const rowBytes = width * pixelBytes(channels);
        const data = bytes.subarray(dataStart, dataStart + dataSize);
        const plain = dataSize === rowBytes * height ? data : decompress(data, width, channels, dataSize, height);
        if (plain.length < rowBytes * height) throw new Error(`row ${top} is incomplete`);
        const block = new DataView(plain.buffer, plain.byteOffset, plain.length);

        for (let y = 0; y < height; y++) {
            const read = (wanted: ExrChannel, into: Float32Array): void =>
                readRow(
                    block,
                    y * rowBytes + width * pixelBytes(channels.slice(0, channels.indexOf(wanted))),
                    wanted,
                    into,
                    width,
                );
            const row = values.subarray((top + y) * columns + left);
            read(channel, row);
            for (const twin of twins) {
                read(twin, twinRow);
                if (hasColour(row, twinRow, width)) return undefined;
            }
        }
    }
    return values;
}

function readRow(block: DataView, start: number, { pixelType }: ExrChannel, into: Float32Array, width: number): void {
    if (pixelType === HALF) {
        const floats = getHalfToFloatLut();
        for (let x = 0; x < width; x++) into[x] = floats[block.getUint16(start + 2 * x, true)];
    } else if (pixelType === UINT) {
        for (let x = 0; x < width; x++) into[x] = block.getUint32(start + 4 * x, true);
    } else {
        for (let x = 0; x < width; x++) into[x] = block.getFloat32(start + 4 * x, true);
    }
}

/** Lossy codecs part the channels of a grey picture slightly, and some tools fill red alone. */
function hasColour(red: Float32Array, other: Float32Array, width: number): boolean {
    for (let x = 0; x < width; x++) {
        if (other[x] !== 0 && Math.abs(other[x] - red[x]) > 0.02 * (1 + Math.abs(red[x]))) return true;
    }
    return false;
}
