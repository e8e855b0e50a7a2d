import { TerrainError } from "../terrainError.js";

/** Values that tools write for "no data" without declaring them. */
export const isUsualVoid = (value: number): boolean =>
    value === -9999 || value === -32767 || value === -32768 || value === -99999;
const HIGHEST_USUAL_VOID = -9999;
/** Beyond this lie only fill values, such as the ±3.4e38 at the ends of the float range. */
export const LARGEST_HEIGHT = 1e20;
/** A usual void value that has ground this near to it, in stored units, is part of that ground. */
const SEA_FLOOR_REACH = 500;

/** Turns missing samples into NaN, in place. Infinity is missing too, unless `refuseInfinity` makes it an error. */
export function markVoids(values: Float32Array, columns: number, noData: number, refuseInfinity: boolean): void {
    for (let i = nextSuspect(values, 0, noData); i < values.length; i = nextSuspect(values, i + 1, noData)) {
        const value = values[i];
        if (value === noData) {
            values[i] = NaN;
        } else if (Math.abs(value) >= LARGEST_HEIGHT) {
            if (refuseInfinity && !Number.isFinite(value)) throw infiniteSample(value, i, columns);
            values[i] = NaN;
        } else if (isUsualVoid(value)) {
            i = settleRun(values, columns, i, noData) - 1;
        }
    }
}

/** Nearly every sample is passed over here, in a loop kept small so that it compiles well. */
function nextSuspect(values: Float32Array, start: number, noData: number): number {
    for (let i = start; i < values.length; i++) {
        const value = values[i];
        if (value <= HIGHEST_USUAL_VOID || value >= LARGEST_HEIGHT || value === noData) return i;
    }
    return values.length;
}

/** Clears the run of one usual void value that starts at `start`, unless the sea floor leads to it. Returns its end. */
function settleRun(values: Float32Array, columns: number, start: number, noData: number): number {
    const value = values[start];
    const rowEnd = start - (start % columns) + columns;
    let end = start + 1;
    while (end < rowEnd && values[end] === value) end++;

    const leadsHere = (index: number): boolean => {
        const other = index >= 0 && index < values.length ? values[index] : NaN;
        return Math.abs(other - value) < SEA_FLOOR_REACH && !isUsualVoid(other) && other !== noData;
    };
    let isGround = (start % columns > 0 && leadsHere(start - 1)) || (end < rowEnd && leadsHere(end));
    for (let i = start; i < end && !isGround; i++) isGround = leadsHere(i - columns) || leadsHere(i + columns);
    if (!isGround) values.fill(NaN, start, end);
    return end;
}

function infiniteSample(value: number, index: number, columns: number): TerrainError {
    return new TerrainError(
        `heights[${index}] (column ${index % columns}, row ${Math.floor(index / columns)}) is ${value}. ` +
            "Heights must be finite, or NaN for a hole.",
    );
}
