// Builds the layers of a bed from its stations.
import { Box } from "../../box.js";
import { STATION_FIELD, STATION_SIZE, type BedLayer, type BedStyle } from "./heightLayer.js";

/** A piece ends once it is this many metres long, or half as long as its banks reach if that is more. */
const PIECE_LENGTH = 32;

/** A point on a bed's centre line. Each number varies evenly from one station to the next. */
export interface BedStation {
    readonly x: number;
    readonly z: number;
    readonly y: number;
    readonly halfWidth: number;
    /** The banks have faded into the ground at this many metres beyond the bed and its margin. */
    readonly reach: number;
    /** At `side` metres from the centre line, towards +z when heading along +x, the bed is at `y + tilt * side + bow * side²`. */
    readonly tilt?: number;
    readonly bow?: number;
    /** A piece ends here, so that the later pieces stay the same when the line changes before this station. */
    readonly endsPiece?: boolean;
    /** The `abutments` of the segment that starts here. */
    readonly abutments?: readonly number[];
}

/** Cuts one unbroken line into pieces. The ground that they give does not depend on where the cuts fall. */
export function bedPieces(stations: readonly BedStation[], style: BedStyle): BedLayer[] {
    const pieces: BedLayer[] = [];
    let start = 0;
    let length = 0;
    for (let end = 1; end < stations.length; end++) {
        const { x, z, reach, abutments } = stations[end];
        const endsPiece = stations[end].endsPiece || abutments?.join() !== stations[start].abutments?.join();
        length += Math.max(Math.abs(x - stations[end - 1].x), Math.abs(z - stations[end - 1].z));
        if (!endsPiece && end + 1 < stations.length && length < Math.max(PIECE_LENGTH, reach / 2)) continue;
        pieces.push(bedPiece(stations.slice(start, end + 1), style));
        start = end;
        length = 0;
    }
    return pieces;
}

/** One piece, however long its line is. */
export function bedPiece(stations: readonly BedStation[], style: BedStyle): BedLayer {
    const line = new Float64Array(stations.length * STATION_SIZE);
    const box = new Box();
    let widest = 0;
    let farthest = 0;
    let steepest = 0;
    let mostBowed = 0;
    stations.forEach(({ x, z, y, halfWidth, reach, tilt = 0, bow = 0 }, index) => {
        const at = index * STATION_SIZE;
        line[at + STATION_FIELD.x] = x;
        line[at + STATION_FIELD.z] = z;
        line[at + STATION_FIELD.y] = y;
        line[at + STATION_FIELD.halfWidth] = halfWidth;
        line[at + STATION_FIELD.reach] = reach;
        line[at + STATION_FIELD.tilt] = tilt;
        line[at + STATION_FIELD.bow] = bow;
        box.include({ minX: x, maxX: x, minY: y, maxY: y, minZ: z, maxZ: z });
        const previous = stations[Math.max(index - 1, 0)];
        const run = Math.max(Math.abs(x - previous.x), Math.abs(z - previous.z));
        widest = Math.max(widest, halfWidth + style.margin);
        farthest = Math.max(farthest, reach);
        steepest = Math.max(steepest, Math.min(Math.abs(y - previous.y) / run || 0, 1) + Math.abs(tilt));
        mostBowed = Math.max(mostBowed, Math.abs(bow));
    });
    const sideways = widest + farthest;
    const upwards = widest * (2 * steepest + widest * mostBowed);
    return {
        kind: "bed",
        group: 0,
        style,
        line,
        abutments: stations[0].abutments,
        box: {
            minX: box.minX - sideways,
            maxX: box.maxX + sideways,
            minY: box.minY - upwards,
            maxY: box.maxY + upwards,
            minZ: box.minZ - sideways,
            maxZ: box.maxZ + sideways,
        },
    };
}
