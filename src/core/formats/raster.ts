import { TerrainError } from "../terrainError.js";
import type { HeightmapOptions } from "./options.js";

export type Samples = Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** What the stored values stand for. */
export type Meaning =
    /** Steps from `minHeight` at `zero`, which is 0 unless the levels are signed, to `maxHeight` at `fullScale` above it. */
    | { kind: "levels"; fullScale: number; zero?: number }
    /**
     * `(value * scale + offset) * unit` is metres, and `unit` is negative for depths.
     * `step` is the gap between storable values, in stored units; 0 for floats.
     */
    | { kind: "metres"; step: number; scale?: number; offset?: number; unit?: number }
    /**
     * Metres, or 0..1 of a height range. An `"array"` or a `"file"` is mapped whenever a range is given, and a `"survey"`
     * (a georeferenced file) only if it also lies in 0..1. Only an array may lie in 0..1 without a range.
     */
    | { kind: "float"; origin: "array" | "file" | "survey" };

/** The shape of a planet or a moon. */
export interface Ellipsoid {
    /** Metres from the centre to the equator. */
    radius: number;
    /** How much shorter the polar radius is, as a share of `radius`; 0 for a sphere. */
    flattening: number;
}

/** The spacing of samples, as the file gives it. */
export interface CellSize {
    x: number;
    y: number;
    /** Degrees, or a length given as metres to the unit; left out where the file does not settle it. */
    unit?: "degree" | number;
    /** The north coordinate of the map's centre: its latitude, if the unit is degrees. */
    north?: number;
    /** The body on which degrees are measured. Left out, it is the Earth. */
    ellipsoid?: Ellipsoid;
}

/** A decoded heightmap: the values as stored, row by row from the top, and what the file says about them. */
export interface Raster {
    values: Samples;
    columns: number;
    rows: number;
    meaning: Meaning;
    /** The stored value that the file declares as missing. */
    noData?: number;
    cell?: CellSize;
    /** Something that the user should know, though the file opens. */
    warning?: string;
}

const MAX_SQUARE_SIDE = 16385;
const MAX_SIDE = 32769;

/** Refuses a size that is not a grid of cells, or is beyond the limit. Decoders call it before they allocate. */
export function checkGridSize(columns: number, rows: number): void {
    if (!Number.isInteger(columns) || !Number.isInteger(rows) || columns < 2 || rows < 2) {
        throw new TerrainError(`A heightmap needs whole numbers of columns and rows, at least 2 × 2; got ${columns} × ${rows}.`);
    }
    if (columns > MAX_SIDE || rows > MAX_SIDE || columns * rows > MAX_SQUARE_SIDE ** 2) {
        throw new TerrainError(
            `The heightmap is too large: ${columns} × ${rows} samples. The limit is ${MAX_SQUARE_SIDE} × ${MAX_SQUARE_SIDE} ` +
                `in all, and ${MAX_SIDE} on a side. Crop or downsample it.`,
        );
    }
}

/** Wraps a copy of a user's heights, whose size has been checked. `toHeightGrid` will overwrite it. */
export function rasterFromArray({ heights, columns, rows }: { heights: Float32Array; columns: number; rows: number }): Raster {
    return { values: heights, columns, rows, meaning: { kind: "float", origin: "array" } };
}

/** How messages refer to a file, which has no name when it came as bare bytes. */
function nameOf(fileName: string): string {
    return fileName ? `"${fileName}"` : "the heightmap";
}

/** The error for a file that cannot be read, with `reason` completing the sentence. `options` are those that would settle it. */
export function unreadable(fileName: string, reason: string, options?: (keyof HeightmapOptions)[]): TerrainError {
    return new TerrainError(`Cannot read ${nameOf(fileName)}: ${reason}.`, { options });
}

/** The error for whatever a decoding library threw. Ours pass through. */
export function damaged(fileName: string, format: string, error: unknown): TerrainError {
    return TerrainError.From(error, `Cannot read ${nameOf(fileName)}: the ${format} data is truncated, corrupt or unsupported`);
}
