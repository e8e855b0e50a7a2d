// One mark as segments, exact or simplified for far ground.
import type { Extent } from "../../../core/box.js";
import type { GroundMark } from "../../../core/soil/groundMark.js";
import { distanceTo, SEGMENT_SIZE } from "../../../core/soil/markField.js";
import { simplify } from "../geometry/simplify.js";

/** Texels up to this many metres get the exact outline. For larger ones it may stray by this share of a texel. */
const LARGEST_EXACT_TEXEL = 4;
const TOLERANCE = 1 / 8;

/** A point of a chain has an x, a z and a radius. Two points in a row are laid out as a segment is. */
const POINT_SIZE = 3;
/** The segment that points are measured from. It has no radius. */
const line = new Float64Array(SEGMENT_SIZE);

export class Outline {
    public readonly box: Extent;
    /** The mean half width of a line, or a polygon's area over its perimeter, which for a long strip is the same. */
    public readonly halfWidth: number;
    /** Infinite for a line, which goes on in the next piece. */
    public readonly area: number = Infinity;
    private readonly _chains: number[][];
    /** By tolerance. */
    private readonly _segments = new Map<number, number[]>();

    public constructor(
        public readonly mark: GroundMark,
        /** Features are laid in rising order of their places. */
        public readonly feature: { readonly place: number },
    ) {
        const { box, numbers, shape } = mark;
        this.box = box;
        if (shape === "line") {
            let sum = 0;
            for (let at = 2; at < numbers.length; at += POINT_SIZE) sum += numbers[at];
            this.halfWidth = (sum * POINT_SIZE) / numbers.length;
            this._chains = [numbers.length > POINT_SIZE ? Array.from(numbers) : [...numbers, ...numbers]];
            return;
        }
        let twiceArea = 0;
        let perimeter = 0;
        for (let at = 0; at < numbers.length; at += 4) {
            twiceArea += (numbers[at] - numbers[at + 2]) * (numbers[at + 1] + numbers[at + 3] - 2 * box.minZ);
            perimeter += Math.hypot(numbers[at + 2] - numbers[at], numbers[at + 3] - numbers[at + 1]);
        }
        this.area = Math.abs(twiceArea) / 2;
        this.halfWidth = this.area / perimeter || 0;
        this._chains = chainsOf(numbers);
    }

    /** Its segments, as a field's shape holds them, for texels of this many metres. */
    public segmentsFor(texel: number): readonly number[] {
        const tolerance = texel > LARGEST_EXACT_TEXEL ? TOLERANCE * 2 ** Math.floor(Math.log2(texel)) : 0;
        let segments = this._segments.get(tolerance);
        if (!segments) {
            segments = [];
            for (const chain of this._chains) addSimplified(chain, tolerance, segments);
            this._segments.set(tolerance, segments);
        }
        return segments;
    }
}

/** Joins the edges that follow on from each other. */
function chainsOf(edges: Float64Array): number[][] {
    const chains: number[][] = [];
    for (let at = 0; at < edges.length; at += 4) {
        const isJoined = edges[at] === edges[at - 2] && edges[at + 1] === edges[at - 1];
        if (!isJoined) chains.push([edges[at], edges[at + 1], 0]);
        chains.at(-1)!.push(edges[at + 2], edges[at + 3], 0);
    }
    return chains;
}

function addSimplified(chain: number[], tolerance: number, values: number[]): void {
    if (tolerance === 0) {
        for (let at = 0; at + SEGMENT_SIZE <= chain.length; at += POINT_SIZE) addSegment(chain, at, at + POINT_SIZE, values);
        return;
    }
    const kept = simplify(0, chain.length / POINT_SIZE - 1, tolerance, (point, from, to) => {
        line[0] = chain[from * POINT_SIZE];
        line[1] = chain[from * POINT_SIZE + 1];
        line[3] = chain[to * POINT_SIZE];
        line[4] = chain[to * POINT_SIZE + 1];
        return distanceTo(line, 0, chain[point * POINT_SIZE], chain[point * POINT_SIZE + 1]);
    });
    for (let at = 1; at < kept.length; at++) addSegment(chain, kept[at - 1] * POINT_SIZE, kept[at] * POINT_SIZE, values);
}

function addSegment(chain: number[], start: number, end: number, values: number[]): void {
    values.push(chain[start], chain[start + 1], chain[start + 2], chain[end], chain[end + 1], chain[end + 2]);
}
