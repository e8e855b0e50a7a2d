// Features reach soils and plants as signed distance fields. A job carries the outlines near it, and measures them for each place.
import type { PlaceBlock } from "./placeBlock.js";

/** The value of a field where no shape is in reach. */
export const FAR = 1e9;
/**
 * A shape starts with: the least x and z and the greatest x and z that it reaches, the index of the next shape, 1 if it is a
 * polygon, its reach, its offset and its unit. Each of its segments follows as x, z and radius at one end, and then at the other.
 */
export const SHAPE_SIZE = 9;
export const SEGMENT_SIZE = 6;

/** Its value is the least of `(distance - offset) / unit` over its shapes. The distance is negative inside a shape. */
export interface MarkField {
    /** Where its shapes lie in `numbers`. */
    start: number;
    end: number;
    /** Either the soil that it lays, which fades out as the value goes from -0.5 to 0.5, or the axis that it is read as. */
    soil?: number;
    axis?: number;
    /** Its soil has a hard edge, and is wide enough for texels to hold both sides. */
    isCrisp?: boolean;
}

/** The marks that one job needs. Fields that lay soil are listed from the top down. */
export interface MarkFields {
    fields: MarkField[];
    numbers: Float64Array;
}

/** The segments of the present shape that matter to the block. */
const near: number[] = [];

/** Writes a field's value at each place of a block. Returns false, and writes nothing, if no shape reaches the block. */
export function measureField(numbers: Float64Array, field: MarkField, block: PlaceBlock, values: Float64Array): boolean {
    const { x, z, stepX, stepZ, columns, rows } = block;
    const width = (columns - 1) * stepX;
    const depth = (rows - 1) * stepZ;
    const radius = Math.sqrt(width * width + depth * depth) / 2;
    let isReached = false;
    // The least distance so far from the block's centre to a segment.
    let least = FAR;
    for (let shape = field.start; shape < field.end; shape = numbers[shape + 4]) {
        if (numbers[shape] > x + width || numbers[shape + 1] > z + depth || numbers[shape + 2] < x || numbers[shape + 3] < z)
            continue;
        const [minX, minZ, maxX, maxZ, end, isPolygon, reach, offset, unit] = numbers.subarray(shape);
        if (!isReached) values.fill(FAR, 0, block.count);
        isReached = true;
        if (isPolygon) least = FAR;
        let count = 0;
        for (let at = shape + SHAPE_SIZE; at < end; at += SEGMENT_SIZE) {
            const distance = distanceTo(numbers, at, x + width / 2, z + depth / 2);
            const crossesRows =
                Math.min(numbers[at + 1], numbers[at + 4]) <= z + depth && Math.max(numbers[at + 1], numbers[at + 4]) >= z;
            least = Math.min(least, distance);
            if (distance <= Math.min(least + radius, reach) + radius || (isPolygon && crossesRows)) near[count++] = at;
        }
        for (let row = 0; row < rows && count > 0; row++) {
            const placeZ = z + row * stepZ;
            for (let column = 0; column < columns && placeZ >= minZ && placeZ <= maxZ; column++) {
                const placeX = x + column * stepX;
                if (placeX < minX || placeX > maxX) continue;
                const distance = signedDistance(numbers, count, isPolygon, reach, placeX, placeZ);
                const place = row * columns + column;
                if (distance < reach) values[place] = Math.min(values[place], (distance - offset) / unit);
            }
        }
    }
    return isReached;
}

/** A place is inside a polygon if an odd number of its edges cross the line from there towards greater x. */
function signedDistance(numbers: Float64Array, count: number, isPolygon: number, reach: number, x: number, z: number): number {
    let distance = reach;
    let sign = 1;
    for (let index = 0; index < count; index++) {
        const at = near[index];
        distance = Math.min(distance, distanceTo(numbers, at, x, z));
        const fromZ = numbers[at + 1] - z;
        const toZ = numbers[at + 4] - z;
        if (isPolygon && fromZ > 0 !== toZ > 0 && (numbers[at] * toZ - numbers[at + 3] * fromZ) / (toZ - fromZ) > x) sign = -sign;
    }
    return sign * distance;
}

/** Metres from a place to a segment, less the segment's radius there. */
export function distanceTo(numbers: Float64Array, at: number, x: number, z: number): number {
    const alongX = numbers[at + 3] - numbers[at];
    const alongZ = numbers[at + 4] - numbers[at + 1];
    const fromX = x - numbers[at];
    const fromZ = z - numbers[at + 1];
    const share = Math.min(Math.max((fromX * alongX + fromZ * alongZ) / (alongX * alongX + alongZ * alongZ) || 0, 0), 1);
    const gapX = fromX - share * alongX;
    const gapZ = fromZ - share * alongZ;
    return Math.sqrt(gapX * gapX + gapZ * gapZ) - numbers[at + 2] - share * (numbers[at + 5] - numbers[at + 2]);
}
