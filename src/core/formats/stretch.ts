// Tells a file of measured heights from one whose heights were stretched over a type's range, as `gdal_translate -scale` does
// for a game engine. Nothing in the header says which it is, so the values decide.
import type { ReadOptions } from "./options.js";
import { LARGEST_RELIEF } from "../heightGrid.js";
import type { Raster } from "./raster.js";
import { isUsualVoid } from "./voids.js";

/** No ground is higher, in metres. Olympus Mons, the highest elsewhere, rises under 30 km from the lowest ground on Mars. */
const HIGHEST_ON_EARTH = 9000;
const HIGHEST_ELSEWHERE = 30000;
/** The tops of the ranges that tools stretch to, whatever type they then save. */
const UNSIGNED_TOPS = [2 ** 16 - 1, 2 ** 24 - 1, 2 ** 32 - 1];
const SIGNED_TOPS = [2 ** 15 - 1, 2 ** 31 - 1];

/**
 * Takes the values of a raster for levels where they cannot be heights, and otherwise returns it as it is.
 * @param unsignedBits The bits in a sample, if the samples are unsigned integers.
 */
export function asLevelsIfStretched(raster: Raster, unsignedBits: number | undefined, options: ReadOptions): Raster {
    if (options.isFirstReader) return raster;
    const { meaning, cell } = raster;
    const { scale = 1, offset = 0, unit = 1 } = meaning.kind === "metres" ? meaning : {};
    const isCalibrated = scale !== 1 || offset !== 0 || options.heightUnit !== undefined;
    const hasRange = options.minHeight !== undefined || options.maxHeight !== undefined;
    // Without a range, only a picture with 32-bit levels is in question.
    const isWidePicture = !cell && (unsignedBits ?? 0) > 16;
    if (meaning.kind === "levels" || isCalibrated || !(hasRange || isWidePicture)) return raster;

    const { lowest, highest } = rangeOf(raster, options);
    if (!hasRange && highest <= LARGEST_RELIEF) return raster;
    // The very top is often kept for no-data. Floats round a 32-bit top up by one.
    const reaches = (top: number): boolean => Math.abs(highest - top) <= Math.max(1, top * 2 ** -23);
    const typeTop = unsignedBits ? 2 ** unsignedBits - 1 : undefined;
    const reachedTop = [...(typeTop ? [typeTop] : SIGNED_TOPS), ...UNSIGNED_TOPS].find(reaches);
    if (reachedTop) {
        const isSigned = SIGNED_TOPS.includes(reachedTop) && lowest < -reachedTop / 2;
        const zero = isSigned ? -reachedTop - 1 : 0;
        const undeclaredVoid = !isSigned && isUsualVoid(lowest) ? lowest : undefined;
        const noData = raster.noData ?? undeclaredVoid;
        return { ...raster, noData, meaning: { kind: "levels", fullScale: reachedTop - zero, zero } };
    }

    // A piece cut from a stretched map does not reach the top, but may still be higher than any mountain.
    const ceiling = Math.max(cell?.ellipsoid ? HIGHEST_ELSEWHERE : HIGHEST_ON_EARTH, options.maxHeight ?? 0);
    const isTooHigh = highest * unit > ceiling;
    // Millimetres with no stated unit need 32 bits too, so there only far larger values are levels.
    const isLevels = unsignedBits === 32 ? highest > LARGEST_RELIEF : isTooHigh;
    if (typeTop && isLevels) return { ...raster, meaning: { kind: "levels", fullScale: typeTop } };

    // Low levels look just like metres. They are read as metres, so the user is told that the range had no effect.
    const isMappedAnyway = meaning.kind === "float" && meaning.origin === "file";
    if (isMappedAnyway || !(typeTop || isTooHigh)) return raster;
    const warning =
        `The heightmap's values, ${lowest} to ${highest}, are read as measured heights, so minHeight and maxHeight are ignored. ` +
        "Leave them out, and if the values are levels, set heightUnit to the metres in one level.";
    return { ...raster, warning };
}

/** Of the values that are not holes. */
function rangeOf({ values, noData: declared }: Raster, options: ReadOptions): { lowest: number; highest: number } {
    const noData = options.noData ?? declared ?? NaN;
    const roundedNoData = Math.fround(noData);
    let lowest = Infinity;
    let highest = -Infinity;
    for (let i = 0; i < values.length; i++) {
        const value = values[i];
        if (value === noData || value === roundedNoData || !(Math.abs(value) <= 2 ** 32)) continue;
        if (value < lowest) lowest = value;
        if (value > highest) highest = value;
    }
    return { lowest, highest };
}
