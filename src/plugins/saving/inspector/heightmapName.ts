// An exported heightmap cannot store its scale, so its file name does: "hills 257x129 512m wide -3.5m to 120m noData 0.raw".
import type { HeightmapOptions } from "../../../core/formats/options.js";

const METRES = "(-?\\d+(?:\\.\\d+)?)m";
/** A browser may add " (1)" to the name of a second download. */
const SCALE_IN_NAME = new RegExp(
    `(?: (\\d+)x(\\d+))? ${METRES} wide(?: ${METRES} deep)? ${METRES} to ${METRES}(?: noData (\\d+))?(?: ?\\(\\d+\\))?\\.(png|raw)$`,
    "i",
);

const inMetres = (value: number | undefined): string => `${Number(value!.toFixed(4))}m`;

/** What follows the terrain's name. The depth is left out where square cells imply it. */
export function writeScaleSuffix(options: HeightmapOptions, format: "png" | "raw", hasSquareCells: boolean): string {
    const { columns, rows, width, depth, minHeight, maxHeight, noData } = options;
    const size = columns ? ` ${columns}x${rows}` : "";
    const deep = hasSquareCells ? "" : ` ${inMetres(depth)} deep`;
    const holes = noData === undefined ? "" : ` noData ${noData}`;
    return `${size} ${inMetres(width)} wide${deep} ${inMetres(minHeight)} to ${inMetres(maxHeight)}${holes}.${format}`;
}

/** The options that open an exported heightmap, or undefined if this is not the name of one. */
export function readScaleSuffix(fileName: string): HeightmapOptions | undefined {
    const match = SCALE_IN_NAME.exec(fileName);
    if (!match) return undefined;
    const [columns, rows, width, depth, minHeight, maxHeight, noData] = match
        .slice(1)
        .map((text) => (text === undefined ? undefined : Number(text)));
    const scale = { width, depth, minHeight, maxHeight, noData };
    return match[8].toLowerCase() === "raw" ? { ...scale, columns, rows, format: "r16", byteOrder: "little" } : scale;
}
