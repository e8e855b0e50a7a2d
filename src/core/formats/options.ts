import { checkOptionNames } from "../optionNames.js";
import { describe } from "../settings.js";
import { TerrainError } from "../terrainError.js";

/** How to read a heightmap, and how large to make it. Lengths are metres. */
export interface HeightmapOptions {
    /** From the first column to the last. Left out, it follows from `depth`, the file's cell size, or cells of 1 m. */
    width?: number;
    /** From the first row to the last. Left out, it follows from `width` and the map's aspect. */
    depth?: number;
    /** The height of 0 in an image, an integer RAW file or 0..1 float data. Defaults to 0. Data in metres ignores it. */
    minHeight?: number;
    /**
     * The height of white in an image, of the full scale in an integer RAW file, and of 1 in float data.
     * For the first two it defaults to `minHeight` plus 15% of the longer side. Data in metres ignores it,
     * but a GeoTIFF that was stretched over its 8, 16 or 32 bits counts as an image.
     */
    maxHeight?: number;
    /** How a colour image holds its heights; it is refused without this. `"red"` ignores the other channels, alpha included. */
    encoding?: "terrain-rgb" | "terrarium" | "red";
    /** What a headerless file holds. Left out, the extension decides, `.raw` being `"r16"`. */
    format?: "r8" | "r16" | "r32" | "hgt";
    /** Samples in a row of a headerless file. Not needed for a square one. */
    columns?: number;
    /** Rows in a headerless file. Not needed for a square one. */
    rows?: number;
    /** The byte order of a RAW or BIL file. Left out, its header or its samples decide. */
    byteOrder?: "little" | "big" | "little-endian" | "big-endian";
    /** The stored value that marks a hole, in place of the one that the file declares. */
    noData?: number;
    /** The unit of the file's cell size, in place of the one that it declares or suggests. */
    cellUnit?: "metre" | "foot" | "degree";
    /** Metres in one unit of the file's heights, in place of what it declares: 0.3048 for feet, -1 for depths. Levels ignore it. */
    heightUnit?: number;
    /** Degrees north of the map's centre, for cells in degrees, in place of what the file or its name says. */
    latitude?: number;
}

/** @internal What the decoders are given. */
export interface ReadOptions extends HeightmapOptions {
    /**
     * Reads the file as version 0.2.0 did, for a save that it made. Transparency, masks, depths, most units of height and other
     * bodies than the Earth are then ignored, and nothing is guessed from the samples.
     */
    isFirstReader?: boolean;
}

type Rule = readonly [expected: string, accepts: (value: unknown) => boolean];

const oneOf = (...values: string[]): Rule => [`one of ${values.map(describe).join(", ")}`, (v) => values.includes(v as string)];
const number = (expected: string, accepts: (value: number) => boolean): Rule => [
    expected,
    (value) => typeof value === "number" && accepts(value),
];

const LENGTH = number("a positive, finite number of metres", (value) => value > 0 && value < Infinity);
const HEIGHT = number("a finite number of metres", Number.isFinite);
const COUNT = number("a whole number, 2 or more", (value) => Number.isInteger(value) && value >= 2);

const RULES: Record<keyof HeightmapOptions, Rule> = {
    width: LENGTH,
    depth: LENGTH,
    minHeight: HEIGHT,
    maxHeight: HEIGHT,
    encoding: oneOf("terrain-rgb", "terrarium", "red"),
    format: oneOf("r8", "r16", "r32", "hgt"),
    columns: COUNT,
    rows: COUNT,
    byteOrder: oneOf("little", "big", "little-endian", "big-endian"),
    noData: number("a number", () => true),
    cellUnit: oneOf("metre", "foot", "degree"),
    heightUnit: number("a finite number of metres other than 0", (value) => Number.isFinite(value) && value !== 0),
    latitude: number("a number of degrees between -90 and 90", (value) => Math.abs(value) < 90),
};

/** With those that the source reads for itself. */
export const HEIGHTMAP_OPTION_NAMES = [...Object.keys(RULES), "cellSize", "offsets"];

/** Throws a `TerrainError` for options that could suit no file. */
export function validateHeightmapOptions(options: HeightmapOptions): void {
    if (typeof options !== "object" || options === null) {
        throw new TerrainError(`The heightmap options must be an object; got ${describe(options)}.`);
    }
    checkOptionNames("HeightmapSource", options, HEIGHTMAP_OPTION_NAMES);
    for (const [name, [expected, accepts]] of Object.entries(RULES)) {
        const value = options[name as keyof HeightmapOptions];
        if (value !== undefined && !accepts(value)) {
            throw new TerrainError(`The heightmap option ${name} must be ${expected}; got ${describe(value)}.`);
        }
    }
    const { minHeight = 0, maxHeight = Infinity } = options;
    if (maxHeight < minHeight) throw new TerrainError(`maxHeight (${maxHeight}) is below minHeight (${minHeight}).`);
}
