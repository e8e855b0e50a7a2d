import { copySamples } from "./byteOrder.js";
import { extensionOf } from "./heightmapFile.js";
import type { HeightmapOptions } from "./options.js";
import { unreadable, type Raster } from "./raster.js";
import { headerlessSize } from "./raw.js";

/** Reads an SRTM tile: one degree square, big-endian 16-bit metres, named after its south-west corner. */
export function decodeHgt(bytes: Uint8Array, fileName: string, options: HeightmapOptions): Raster {
    // NASADEM's .hgts files are the same, in floats.
    const isFloat = extensionOf(fileName) === ".hgts";
    const { columns, rows } = headerlessSize(bytes, fileName, isFloat ? "hgts" : "hgt", options);
    const corner = /([NS])([0-8]\d|90)_?[EW]\d{3}[^/\\]*$/i.exec(fileName);
    const north = options.latitude ?? (corner ? Number(corner[2]) * (/s/i.test(corner[1]) ? -1 : 1) + 0.5 : undefined);
    if (north === undefined && options.width === undefined && options.depth === undefined) {
        throw unreadable(
            fileName,
            "an HGT tile's size depends on its latitude, which only a file name such as N44W072.hgt gives. Set latitude, or width and depth",
            ["latitude"],
        );
    }
    return {
        values: isFloat ? new Float32Array(copySamples(bytes, 4, true)) : new Int16Array(copySamples(bytes, 2, true)),
        columns,
        rows,
        meaning: { kind: "metres", step: isFloat ? 0 : 1 },
        noData: -32768,
        cell: north === undefined ? undefined : { x: 1 / (columns - 1), y: 1 / (rows - 1), unit: "degree", north },
    };
}
