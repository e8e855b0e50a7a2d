import type { Box } from "../box.js";

/** One bit for each of the six planes. */
export const ALL_PLANES = 0b111111;
/** For shadow casters, which still cast from in front of the light's near plane. */
export const ALL_BUT_NEAR_PLANE = 0b011111;
export const OUTSIDE = -1;

/** Six planes, facing inwards: left, right, bottom, top, then the two ends of the depth range. */
export class Frustum {
    /** x, y, z and offset of each plane; the normals have length 1. */
    public readonly planes = new Float64Array(24);

    /**
     * Takes the planes of a row-major matrix from the terrain's space to clip space (Gribb and Hartmann's method).
     * Depth is taken to run from -1 to 1, which errs on the safe side where it runs from 0 to 1.
     */
    public setFromMatrix(m: ArrayLike<number>, reversedDepth: boolean): void {
        const { planes } = this;
        for (let plane = 0; plane < 6; plane++) {
            const axis = plane >> 1;
            const sign = ((plane & 1) === 1) !== (axis === 2 && reversedDepth) ? 1 : -1;
            const x = m[3] + sign * m[axis];
            const y = m[7] + sign * m[4 + axis];
            const z = m[11] + sign * m[8 + axis];
            // An infinite far plane has no normal, and then rejects nothing.
            const size = Math.sqrt(x * x + y * y + z * z);
            const scale = size > 0 ? 1 / size : 0;
            planes[plane * 4] = x * scale;
            planes[plane * 4 + 1] = y * scale;
            planes[plane * 4 + 2] = z * scale;
            planes[plane * 4 + 3] = (m[15] + sign * m[12 + axis]) * scale;
        }
    }

    /** Tests the planes in `mask`. Returns those that the box straddles, which its children must still test, or `OUTSIDE`. */
    public classify(box: Box, mask: number): number {
        const { planes } = this;
        for (let plane = 0; plane < 6; plane++) {
            if ((mask & (1 << plane)) === 0) continue;
            const x = planes[plane * 4];
            const y = planes[plane * 4 + 1];
            const z = planes[plane * 4 + 2];
            const centre =
                x * (box.minX + box.maxX) + y * (box.minY + box.maxY) + z * (box.minZ + box.maxZ) + 2 * planes[plane * 4 + 3];
            const radius =
                Math.abs(x) * (box.maxX - box.minX) + Math.abs(y) * (box.maxY - box.minY) + Math.abs(z) * (box.maxZ - box.minZ);
            if (centre < -radius) return OUTSIDE;
            if (centre >= radius) mask &= ~(1 << plane);
        }
        return mask;
    }

    /** Metres by which the box lies outside the four side planes, or 0 if it touches the space between them. */
    public distanceBeside(box: Box): number {
        const { planes } = this;
        let distance = 0;
        for (let at = 0; at < 16; at += 4) {
            const x = planes[at] * (planes[at] > 0 ? box.maxX : box.minX);
            const y = planes[at + 1] * (planes[at + 1] > 0 ? box.maxY : box.minY);
            const z = planes[at + 2] * (planes[at + 2] > 0 ? box.maxZ : box.minZ);
            distance = Math.max(distance, -(x + y + z + planes[at + 3]));
        }
        return distance;
    }
}
