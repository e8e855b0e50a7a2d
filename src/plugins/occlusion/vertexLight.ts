// Light is measured at points of the triangles round each vertex, and not at the vertex itself. A vertex often lies in a crease,
// inside another part or under the ground, and would then blacken triangles that are mostly in the open.
import { faceNormal } from "../../core/mesh/hierarchy/soup.js";
import { LightProbe } from "./lightProbe.js";
import type { OcclusionJob } from "./occlusionJob.js";
import { placeShape, type PlacedShape } from "./placeShape.js";

/** The least number of points that are measured for a vertex. */
const POINTS_PER_VERTEX = 6;
/** The weight of a hidden point. It counts only for a vertex that has no other kind. */
const HIDDEN_WEIGHT = 0.02;
/** How far a point is lifted off its triangle: as a share of the contact range, and of its coordinates, which floats round. */
const LIFT = { range: 1e-4, coordinate: 4e-7 };
/** Multiples of these, modulo 1, are evenly spread. */
const STRIDES = [0.618034, 0.754878, 0.56984];

/** Returns the share of light that reaches each vertex of each shape, as the mean over the shape's copies. */
export function lightVertices({ shapes, ground, contactRange }: OcclusionJob): Float32Array[] {
    const ids = new Map<string, number>();
    const copiesByShape = shapes.map((shape) => placeShape(shape, ids));
    const copies = copiesByShape.flat();
    const { corners, transmittances } = listTriangles(copies);
    const sampler = new VertexSampler(new LightProbe(corners, transmittances, ground, contactRange), ids.size, contactRange);
    for (const copy of copies) sampler.countCorners(copy);
    for (const copy of copies) sampler.sample(copy);
    return copiesByShape.map((ofShape) => {
        const light = new Float32Array(ofShape[0].valueIds.length);
        for (let vertex = 0; vertex < light.length; vertex++) {
            let sum = 0;
            for (const { valueIds } of ofShape) sum += sampler.lightOf(valueIds[vertex]);
            light[vertex] = sum / ofShape.length;
        }
        return light;
    });
}

function listTriangles(copies: PlacedShape[]): { corners: Float32Array; transmittances: Float32Array } {
    const count = copies.flatMap((copy) => copy.groups).reduce((sum, group) => sum + group.indices.length / 3, 0);
    const corners = new Float32Array(9 * count);
    const transmittances = new Float32Array(count);
    let corner = 0;
    for (const { positions, groups, transmittance } of copies) {
        for (const { indices } of groups) {
            transmittances.fill(transmittance, corner / 3, (corner + indices.length) / 3);
            for (const vertex of indices) {
                for (let axis = 0; axis < 3; axis++) corners[3 * corner + axis] = positions[3 * vertex + axis];
                corner++;
            }
        }
    }
    return { corners, transmittances };
}

/** Adds up the light round each vertex, for its front and its back. */
class VertexSampler {
    private readonly _cornerCounts: Uint32Array;
    private readonly _pointCounts: Uint32Array;
    /** Two for each value: the front, and then the back. */
    private readonly _sums: Float64Array;
    private readonly _weights: Float64Array;
    private readonly _normal = new Float64Array(3);
    private readonly _point = new Float64Array(3);

    public constructor(
        private readonly _probe: LightProbe,
        values: number,
        private readonly _contactRange: number,
    ) {
        this._cornerCounts = new Uint32Array(values);
        this._pointCounts = new Uint32Array(values);
        this._sums = new Float64Array(2 * values);
        this._weights = new Float64Array(2 * values);
    }

    public countCorners({ groups, valueIds }: PlacedShape): void {
        for (const { indices } of groups) for (const vertex of indices) this._cornerCounts[valueIds[vertex]]++;
    }

    public sample(copy: PlacedShape): void {
        for (const { indices, isDoubleSided } of copy.groups) {
            for (let corner = 0; corner < indices.length; corner++) {
                const first = corner - (corner % 3);
                const second = indices[first + ((corner + 1) % 3)];
                const third = indices[first + ((corner + 2) % 3)];
                this._sampleCorner(copy, indices[corner], second, third, 0);
                if (isDoubleSided) this._sampleCorner(copy, indices[corner], third, second, 1);
            }
        }
    }

    /** Both sides share one colour, so the brighter side sets it. The other is a leaf's underside, or the inside of a solid. */
    public lightOf(id: number): number {
        if (this._weights[2 * id] === 0) return 1;
        const front = this._sums[2 * id] / this._weights[2 * id];
        const back = this._weights[2 * id + 1] > 0 ? this._sums[2 * id + 1] / this._weights[2 * id + 1] : 0;
        return Math.max(front, back);
    }

    /** Measures the quarter of the triangle (a, b, c) that is nearest to `a`. */
    private _sampleCorner({ positions, valueIds }: PlacedShape, a: number, b: number, c: number, side: number): void {
        const { _normal: normal, _point: point } = this;
        const area = faceNormal(positions, a, b, c, normal);
        if (area === 0) return;
        const id = valueIds[a];
        const points = Math.ceil(POINTS_PER_VERTEX / this._cornerCounts[id]);
        const farthest = Math.max(Math.abs(positions[3 * a]), Math.abs(positions[3 * a + 1]), Math.abs(positions[3 * a + 2]));
        const lift = LIFT.range * this._contactRange + LIFT.coordinate * farthest;
        for (let index = 0; index < points; index++) {
            const serial = this._pointCounts[id]++ + 0.5;
            const out = 0.1 + 0.4 * ((serial * STRIDES[1]) % 1);
            const towardsB = out * (0.1 + 0.8 * ((serial * STRIDES[2]) % 1));
            const towardsC = out - towardsB;
            for (let axis = 0; axis < 3; axis++) {
                const rim = towardsB * positions[3 * b + axis] + towardsC * positions[3 * c + axis];
                point[axis] = (1 - out) * positions[3 * a + axis] + rim + lift * normal[axis];
            }
            const light = this._probe.measure(point, normal, (serial * STRIDES[0]) % 1, serial);
            const weight = (area / points) * (this._probe.wasHidden ? HIDDEN_WEIGHT : 1);
            this._sums[2 * id + side] += weight * light;
            this._weights[2 * id + side] += weight;
        }
    }
}
