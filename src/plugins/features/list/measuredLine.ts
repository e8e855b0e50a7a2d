import type { FeatureFrame } from "../model/featureKind.js";

/** A centre line in the world, with the distance to each of its points. */
export class MeasuredLine {
    private readonly _points: Float64Array;
    private readonly _distances: Float64Array;

    /** `local` holds the x, y and z of each point, in the terrain's space. */
    public constructor(local: Float64Array, frame: FeatureFrame) {
        const points = new Float64Array(local.length);
        const distances = new Float64Array(local.length / 3);
        for (let index = 0; index < distances.length; index++) {
            const at = 3 * index;
            const { x, y, z } = frame.toWorld({ x: local[at], y: local[at + 1], z: local[at + 2] });
            points.set([x, y, z], at);
            if (index > 0)
                distances[index] = distances[index - 1] + Math.hypot(x - points[at - 3], y - points[at - 2], z - points[at - 1]);
        }
        this._points = points;
        this._distances = distances;
    }

    public get length(): number {
        return this._distances.at(-1)!;
    }

    /** The x, y and z at a share of the length. */
    public pointAt(share: number): number[] {
        const distances = this._distances;
        const distance = share * this.length;
        let low = 0;
        let high = distances.length - 1;
        while (high - low > 1) {
            const middle = (low + high) >> 1;
            if (distances[middle] <= distance) low = middle;
            else high = middle;
        }
        const span = distances[high] - distances[low];
        const weight = span > 0 ? (distance - distances[low]) / span : 0;
        return [0, 1, 2].map((axis) => (1 - weight) * this._points[3 * low + axis] + weight * this._points[3 * high + axis]);
    }
}
