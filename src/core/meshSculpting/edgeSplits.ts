import { gather } from "../mesh/gather.js";
import type { Patch } from "../mesh/hierarchy/patch.js";
import type { VertexStore } from "./vertexStore.js";

/** More than the vertices of any mesh, and small enough for two vertices to make one exact number. */
const MAX_VERTICES = 2 ** 26;

/** A number that is the same for an edge in both directions. */
export function edgeKey(a: number, b: number): number {
    return a < b ? a * MAX_VERTICES + b : b * MAX_VERTICES + a;
}

/**
 * Some edges that have been split at their midpoints. Every triangle on such an edge is split too, so there are no T-junctions.
 * The edges are split in the order of their midpoints' numbers, so the same list always gives the same triangles.
 */
export class EdgeSplits {
    /** The midpoints, by the edge between two position ids and by the edge between two vertices. */
    private readonly _byPositions = new Map<number, number>();
    private readonly _byVertices = new Map<number, number>();
    /** The position ids at the ends of the edges. Most triangles have none, and need no closer look. */
    private readonly _ends = new Set<number>();

    public constructor(private readonly _store: VertexStore) {}

    /** Splits an edge, and returns its midpoint. */
    public split(a: number, b: number): number {
        const known = this._byVertices.get(edgeKey(a, b));
        if (known !== undefined) return known;
        const midpoint = this._store.addMidpoint(a, b, this._positionBetween(a, b));
        this.include(midpoint);
        return midpoint;
    }

    /** Adds the split that made a vertex. */
    public include(midpoint: number): void {
        const { ends, positionIds } = this._store.arrays;
        const a = ends[2 * midpoint];
        const b = ends[2 * midpoint + 1];
        this._byVertices.set(edgeKey(a, b), midpoint);
        this._byPositions.set(edgeKey(positionIds[a], positionIds[b]), positionIds[midpoint]);
        this._ends.add(positionIds[a]).add(positionIds[b]);
    }

    public endsAt(vertex: number): boolean {
        return this._ends.has(this._store.arrays.positionIds[vertex]);
    }

    /** Returns the corners of the triangles that these are split into. Stops early once there are more than `most` triangles. */
    public apply(corners: ArrayLike<number>, most = Infinity): number[] {
        const result: number[] = [];
        const stack: number[] = [];
        for (let at = 0; at < corners.length && result.length <= 3 * most; at += 3) {
            stack.push(corners[at], corners[at + 1], corners[at + 2]);
            while (stack.length > 0) {
                const c = stack.pop()!;
                const b = stack.pop()!;
                const a = stack.pop()!;
                const ab = this._positionBetween(a, b) ?? Infinity;
                const bc = this._positionBetween(b, c) ?? Infinity;
                const ca = this._positionBetween(c, a) ?? Infinity;
                const earliest = Math.min(ab, bc, ca);
                if (earliest === Infinity) result.push(a, b, c);
                else if (earliest === ab) this._pushHalves(stack, a, b, c, ab);
                else if (earliest === bc) this._pushHalves(stack, b, c, a, bc);
                else this._pushHalves(stack, c, a, b, ca);
            }
        }
        return result;
    }

    /** Returns the patch itself if none of its edges is split. */
    public applyToPatch(patch: Patch, most?: number): Patch {
        if (this._ends.size === 0) return patch;
        const corners = this.apply(gather(patch.ids, 1, patch.indices), most);
        return corners.length === patch.indices.length ? patch : patchOf(corners);
    }

    private _positionBetween(a: number, b: number): number | undefined {
        const { positionIds } = this._store.arrays;
        return this._ends.has(positionIds[a]) ? this._byPositions.get(edgeKey(positionIds[a], positionIds[b])) : undefined;
    }

    /** A coarse level may join other copies of the edge's ends than the leaves did. It then takes any copy of the midpoint. */
    private _pushHalves(stack: number[], from: number, to: number, opposite: number, positionId: number): void {
        const midpoint = this._byVertices.get(edgeKey(from, to)) ?? positionId;
        stack.push(midpoint, to, opposite, from, midpoint, opposite);
    }
}

/** Numbers the vertices in order of first use. */
function patchOf(corners: ArrayLike<number>): Patch {
    const numbers = new Map<number, number>();
    const indices = new Uint16Array(corners.length);
    for (let at = 0; at < corners.length; at++) {
        const number = numbers.get(corners[at]) ?? numbers.size;
        if (number === numbers.size) numbers.set(corners[at], number);
        indices[at] = number;
    }
    return { ids: Uint32Array.from(numbers.keys()), indices };
}
