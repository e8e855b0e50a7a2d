// hdrify's own readExr refuses files with one R or Z channel, which terrain tools write, ignores the data window's origin
// and holds four floats a pixel. So this file walks the blocks itself and uses hdrify's header parser and codecs.
import { parseExrHeader } from "hdrify/dist/exr/exrHeader.js";
import type { ExrChannel } from "hdrify/dist/exr/exrTypes.js";
import { getHalfToFloatLut } from "hdrify/dist/exr/halfFloat.js";
import { quoted } from "./advice.js";
import { isCutOut, unpremultiplied, withHoles } from "./alpha.js";
import { CODECS, HALF, pixelBytes, UINT, type Decompress } from "./exrCodecs.js";
import type { ReadOptions } from "./options.js";
import { LARGEST_RELIEF } from "../heightGrid.js";
import { checkGridSize, damaged, unreadable, type Raster } from "./raster.js";

/** The byte of the header that holds these flags. */
const FLAGS_AT = 5;
const TILED_FLAG = 2;
const DEEP_FLAG = 8;
const MULTI_PART_FLAG = 16;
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
export function decodeExr(bytes: Uint8Array, fileName: string, options: ReadOptions): Raster {
    if (options.encoding && options.encoding !== "red") {
        throw unreadable(
            fileName,
            `encoding "${options.encoding}" is for 8-bit images, not EXR. Leave encoding out, or use "red"`,
        );
    }
    checkIsOneFlatImage(bytes, fileName);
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
        const alphaName = height.name.replace(/[^.]*$/, "A");
        const usesAlpha = !options.isFirstReader && options.encoding !== "red";
        const alpha = usesAlpha && channels.find((channel) => channel !== height && channel.name === alphaName);
        const [values, opacity] = readChannels(bytes, layout, alpha ? [height, alpha] : [height], twins) ?? [];
        if (!values)
            throw unreadable(fileName, `it is a colour image. Set encoding to "red" to take heights from that channel`, [
                "encoding",
            ]);
        if (opacity && isCutOut(opacity)) {
            // The format multiplies colour by alpha, and leaves other channels as they are.
            const cutHoles = height === red || /(^|\.)y$/i.test(height.name) ? unpremultiplied : withHoles;
            cutHoles(values, opacity);
        }
        const holdsLevels = height.pixelType === UINT && values.some((value) => value > LARGEST_RELIEF);
        if (holdsLevels && !options.isFirstReader)
            return { values, columns, rows, meaning: { kind: "levels", fullScale: 2 ** 32 - 1 } };
        return { values, columns, rows, meaning: { kind: "float", origin: "file" } };
    } catch (error) {
        throw damaged(fileName, "EXR", error);
    }
}

/** Most builds of GDAL lack EXR, so the advice names OpenImageIO's tool. */
function checkIsOneFlatImage(bytes: Uint8Array, fileName: string): void {
    const convert = (flags: string): string =>
        `\`oiiotool ${quoted(fileName.replace(/^-/, "./-") || "heightmap.exr")} ${flags} -o heights.exr\``;
    if (bytes[FLAGS_AT] & MULTI_PART_FLAG) {
        throw unreadable(fileName, `it is a multi-part EXR. Save the part with the heights alone: ${convert("--subimage 0")}`);
    }
    if (bytes[FLAGS_AT] & DEEP_FLAG) {
        throw unreadable(
            fileName,
            `it is a deep EXR, with many samples a pixel. Flatten its first channel with ${convert("--ch 0,A=1 --flatten")}`,
        );
    }
}

function readLayout(bytes: Uint8Array): Layout {
    // The parser refuses tiled files by their flag, though their header differs only by one attribute.
    const head = new Uint8Array(bytes.subarray(0, LONGEST_HEADER));
    const isTiled = (head[FLAGS_AT] & TILED_FLAG) !== 0;
    head[FLAGS_AT] &= ~TILED_FLAG;
    const { header, offset: table } = parseExrHeader(head);
    const { channels, dataWindow } = header;
    const columns = dataWindow.xMax - dataWindow.xMin + 1;
    const rows = dataWindow.yMax - dataWindow.yMin + 1;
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

/** The values of each of `wanted`; undefined if one of `twins` is neither the same picture as the first nor empty. */
function readChannels(bytes: Uint8Array, layout: Layout, wanted: ExrChannel[], twins: ExrChannel[]): Float32Array[] | undefined {
    const { columns, rows, firstLine, blockWidth, blockHeight, table, channels, decompress, bestRatio } = layout;
    const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const across = Math.ceil(columns / blockWidth);
    const count = across * Math.ceil(rows / blockHeight);
    if (table + 16 * count > bytes.length) throw new Error("the table of blocks is incomplete");

    // Every block is found before the heights are allocated.
    const blocks = Array.from({ length: count }, (_, index) => {
        const left = (index % across) * blockWidth;
        const top = Math.floor(index / across) * blockHeight;
        const width = Math.min(blockWidth, columns - left);
        const height = Math.min(blockHeight, rows - top);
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

    const planes = wanted.map(() => new Float32Array(columns * rows));
    const twinRow = new Float32Array(columns);
    for (const { left, top, width, height, dataStart, dataSize } of blocks) {
        // Whatever the codec, a block that it could not shrink is stored plain.
        const rowBytes = width * pixelBytes(channels);
        const data = bytes.subarray(dataStart, dataStart + dataSize);
        const plain = dataSize === rowBytes * height ? data : decompress(data, width, channels, dataSize, height);
        if (plain.length < rowBytes * height) throw new Error(`row ${top} is incomplete`);
        const block = new DataView(plain.buffer, plain.byteOffset, plain.length);

        for (let y = 0; y < height; y++) {
            const read = (channel: ExrChannel, into: Float32Array): void => {
                const start = y * rowBytes + width * pixelBytes(channels.slice(0, channels.indexOf(channel)));
                readRow(block, start, channel, into, width);
            };
            const first = (top + y) * columns + left;
            wanted.forEach((channel, index) => read(channel, planes[index].subarray(first)));
            const row = planes[0].subarray(first);
            for (const twin of twins) {
                read(twin, twinRow);
                if (hasColour(row, twinRow, width)) return undefined;
            }
        }
    }
    return planes;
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
