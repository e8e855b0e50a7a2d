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
    private readonly _sites: Uint32Array;
    /** These two are by site. */
    private readonly _seams: Uint8Array;
    private readonly _locks: Uint8Array;
    private _nearest?: NearestTriangle;

    /** With `hasTiles`, alpha is a soil's index, and neighbouring values are as unlike as any. */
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
        this._sites = MeshoptSimplifier.generatePositionRemap(this.positions, 3);
        this._sites.forEach((site, vertex) => {
            if (sides[site] !== sides[vertex]) this._seams[site] |= PROTECTED;
        });
        this._locks = this._seams.slice();
    }

    /** Skips vertices, down to `triangles` or up to `limit`, and returns the simplifier's own idea of the error too. No seam is lost. */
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

    /** For a tangle that has no edges to collapse, or is nearly all seam. This alone can lose a seam, by no more than its error. */
    public cluster(triangles: number, most: number): Uint32Array {
        const run = (locks: Uint8Array | null): Uint32Array =>
            MeshoptSimplifier.simplifySloppy(this.indices, this.positions, 3, locks, triangles * 3, 1)[0];
        let result = run(this._vertexLocks());
        while (result.length <= most * 3 && this._lockLostSeams(result)) result = run(this._vertexLocks());
        return result.length <= most * 3 ? result : run(null);
    }

    /** Frees all vertices but the shared ones. */
    public unlock(): void {
        this._locks.set(this._seams);
    }

    /** Locks the vertex nearest to a point, or its whole triangle if that was not enough before. False if all were locked. */
    public lockNear(x: number, y: number, z: number, isKept: Uint8Array): boolean {
        const { positions, indices } = this;
        this._nearest ??= new NearestTriangle(this);
        this._nearest.distance(x, y, z, 0);
        const first = this._nearest.triangle * 3;
        let [nearest, least] = [-1, Infinity];
        for (let at = first; at < first + 3; at++) {
            const site = this._sites[indices[at]];
            const squared =
                (positions[site * 3] - x) ** 2 + (positions[site * 3 + 1] - y) ** 2 + (positions[site * 3 + 2] - z) ** 2;
            if (!isKept[site] && squared < least) [nearest, least] = [site, squared];
        }
        return nearest >= 0 && !(this._locks[nearest] & LOCKED) ? this._lock(nearest) : this._lockTriangle(first);
    }

    /** Returns 1 for each site that `result` uses. */
    public sitesOf(result: Uint32Array): Uint8Array {
        const isKept = new Uint8Array(this._sites.length);
        for (let at = 0; at < result.length; at++) isKept[this._sites[result[at]]] = 1;
        return isKept;
    }

    private _vertexLocks(): Uint8Array {
        return this._locks.map((_, vertex) => this._locks[this._sites[vertex]]);
    }

    private _lock(site: number): boolean {
        const wasFree = !(this._locks[site] & LOCKED);
        this._locks[site] |= LOCKED;
        return wasFree;
    }

    private _lockTriangle(first: number): boolean {
        return [0, 1, 2].filter((corner) => this._lock(this._sites[this.indices[first + corner]])).length > 0;
    }

    /** Calls `visit` with a key for each directed edge between two shared sites, and the start of its triangle. */
    private _forSeamEdges(indices: Uint32Array, visit: (edge: number, first: number) => void): void {
        const { _sites: sites, _seams: seams } = this;
        for (let first = 0; first < indices.length; first += 3) {
            for (let corner = 0; corner < 3; corner++) {
                const from = sites[indices[first + corner]];
                const to = sites[indices[first + ((corner + 1) % 3)]];
                if (seams[from] & seams[to] & LOCKED) visit(from * sites.length + to, first);
            }
        }
    }

    /** Locked ends do not keep an edge whose triangle collapses. Returns whether more had to be locked. */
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
