import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { VERTEX_FLAG, type MeshPart } from "../meshData.js";
import { NearestTriangle } from "./nearestTriangle.js";

/** The simplifier's flags for a vertex. A protected one moves only along the seam between its copies. */
const LOCKED = 1;
const PROTECTED = 2;
/** Moving a border between opposite colours by a metre costs about this many metres of error. */
const COLOR_WEIGHT = 0.1;

export interface ChildPart extends MeshPart {
    ids: Uint32Array;
    /** 1 for a vertex whose position is also used outside the parent. */
    isShared: Uint8Array;
}

/** A node's children as one mesh, with the vertices that its simplification has to keep. */
export class ParentInput {
    public readonly ids: Uint32Array;
    public readonly positions: Float32Array;
    public readonly indices: Uint32Array;
    private readonly _attributes: Float32Array;
    private readonly _weights: number[];
    private readonly _positionIds: Uint32Array;
    /** The simplifier's flags for each position id: those that the seams need, and those in use. */
    private readonly _seams: Uint8Array;
    private readonly _locks: Uint8Array;
    private _nearest?: NearestTriangle;

    /** With `hasTiles`, alpha is a soil's index, so close values must count as no more alike than distant ones. */
    public constructor(children: ChildPart[], hasTiles: boolean) {
        const numbers = new Map<number, number>();
        for (const { ids } of children) for (const id of ids) if (!numbers.has(id)) numbers.set(id, numbers.size);
        this.ids = Uint32Array.from(numbers.keys());
        this.positions = new Float32Array(numbers.size * 3);
        this.indices = new Uint32Array(children.reduce((sum, { indices }) => sum + indices.length, 0));
        this._weights = new Array<number>(children[0].colors ? 4 : 0).fill(COLOR_WEIGHT);
        this._attributes = new Float32Array(numbers.size * this._weights.length);
        this._seams = new Uint8Array(numbers.size);
        const sides = new Uint8Array(numbers.size);
        let corner = 0;
        for (const { ids, positions, normals, colors, indices, isShared } of children) {
            const merged = ids.map((id) => numbers.get(id)!);
            for (let at = 0; at < ids.length; at++) {
                const vertex = merged[at];
                for (let axis = 0; axis < 3; axis++) this.positions[vertex * 3 + axis] = positions[at * 3 + axis];
                this._seams[vertex] = isShared[at] * LOCKED;
                sides[vertex] = normals[at * 4 + 3] & VERTEX_FLAG.doubleSided;
                if (!colors) continue;
                for (let channel = 0; channel < 4; channel++)
                    this._attributes[vertex * 4 + channel] = colors[at * 4 + channel] / 255;
                if (hasTiles) this._attributes[vertex * 4 + 3] = ((colors[at * 4 + 3] * 0.618) % 1) * 2;
            }
            for (let at = 0; at < indices.length; at++) this.indices[corner++] = merged[indices[at]];
        }
        this._positionIds = MeshoptSimplifier.generatePositionRemap(this.positions, 3);
        this._positionIds.forEach((positionId, vertex) => {
            if (sides[positionId] !== sides[vertex]) this._seams[positionId] |= PROTECTED;
        });
        this._locks = this._seams.slice();
    }

    /**
     * Simplifies down to `triangles`, or until the error reaches `limit`, and keeps every seam. Returns the indices and the
     * simplifier's estimate of the error.
     */
    public simplify(triangles: number, limit: number): [Uint32Array, number] {
        for (;;) {
            const result = MeshoptSimplifier.simplifyWithAttributes(
                this.indices,
                this.positions,
                3,
                this._attributes,
                this._weights.length,
                this._weights,
                this._vertexLocks(),
                Math.min(triangles * 3, this.indices.length),
                limit,
                ["ErrorAbsolute", "Permissive"],
            );
            if (!this._lockLostSeams(result[0])) return result;
        }
    }

    /**
     * Simplifies by vertex clustering, for a mesh that has no edges to collapse or is nearly all seam. Only this method can open
     * a seam, and by no more than its error.
     */
    public cluster(triangles: number, most: number): Uint32Array {
        const run = (locks: Uint8Array | null): Uint32Array =>
            MeshoptSimplifier.simplifySloppy(this.indices, this.positions, 3, locks, triangles * 3, 1)[0];
        let result = run(this._vertexLocks());
        while (result.length <= most * 3 && this._lockLostSeams(result)) result = run(this._vertexLocks());
        return result.length <= most * 3 ? result : run(null);
    }

    /** Unlocks all vertices except those on seams. */
    public unlock(): void {
        this._locks.set(this._seams);
    }

    /** Locks the vertex nearest to a point, or its whole triangle if that vertex is locked already. Returns false if all were. */
    public lockNear(x: number, y: number, z: number, isKept: Uint8Array): boolean {
        const { positions, indices } = this;
        this._nearest ??= new NearestTriangle(this);
        this._nearest.distance(x, y, z, 0);
        const first = this._nearest.triangle * 3;
        let nearest = -1;
        let least = Infinity;
        for (let at = first; at < first + 3; at++) {
            const positionId = this._positionIds[indices[at]];
            const squared =
                (positions[positionId * 3] - x) ** 2 +
                (positions[positionId * 3 + 1] - y) ** 2 +
                (positions[positionId * 3 + 2] - z) ** 2;
            if (!isKept[positionId] && squared < least) {
                nearest = positionId;
                least = squared;
            }
        }
        return nearest >= 0 && !(this._locks[nearest] & LOCKED) ? this._lock(nearest) : this._lockTriangle(first);
    }

    /** Returns 1 for each position id that `result` uses. */
    public positionsUsedBy(result: Uint32Array): Uint8Array {
        const isKept = new Uint8Array(this._positionIds.length);
        for (let at = 0; at < result.length; at++) isKept[this._positionIds[result[at]]] = 1;
        return isKept;
    }

    private _vertexLocks(): Uint8Array {
        return this._locks.map((_, vertex) => this._locks[this._positionIds[vertex]]);
    }

    private _lock(positionId: number): boolean {
        const wasFree = !(this._locks[positionId] & LOCKED);
        this._locks[positionId] |= LOCKED;
        return wasFree;
    }

    private _lockTriangle(first: number): boolean {
        return [0, 1, 2].filter((corner) => this._lock(this._positionIds[this.indices[first + corner]])).length > 0;
    }

    /** Calls `visit` with a key for each directed edge between two seam vertices, and with the offset of its triangle. */
    private _forSeamEdges(indices: Uint32Array, visit: (edge: number, first: number) => void): void {
        const { _positionIds: positionIds, _seams: seams } = this;
        for (let first = 0; first < indices.length; first += 3) {
            for (let corner = 0; corner < 3; corner++) {
                const from = positionIds[indices[first + corner]];
                const to = positionIds[indices[first + ((corner + 1) % 3)]];
                if (seams[from] & seams[to] & LOCKED) visit(from * positionIds.length + to, first);
            }
        }
    }

    /**
     * An edge is lost if its triangle collapses, even when both its ends are locked. This locks such triangles, and returns
     * whether there were any.
     */
    private _lockLostSeams(result: Uint32Array): boolean {
        const kept = new Set<number>();
        let isChanged = false;
        this._forSeamEdges(result, (edge) => kept.add(edge));
        this._forSeamEdges(this.indices, (edge, first) => {
            if (!kept.has(edge) && this._lockTriangle(first)) isChanged = true;
        });
        return isChanged;
    }
}
