import { depthFor, GROUP_TRIANGLES, halvedRanges } from "./kdOrder.js";
import type { Triangles } from "./patch.js";
import { fitOrientedBox, toOrientedBox, type OrientedBox } from "./orientedBox.js";

/** The most edges that a search crosses before it falls back on the tree of boxes. */
const MAX_STEPS = 12;
/**
 * A search that has visited this many groups is among slivers or overlapping triangles. It starts again from the root, and tests
 * oriented boxes too.
 */
const MANY_GROUPS = 8;
/**
 * Fitting an oriented box costs about as much as visiting this many groups. None is fitted until slow searches have cost as much
 * as fitting them all would.
 */
const FITTING_COST = 4;

/** For the edge that starts at each corner, the triangle across it, or -1. */
function neighboursOf(indices: Uint32Array, vertexCount: number): Int32Array {
    const neighbours = new Int32Array(indices.length).fill(-1);
    // Edges seen so far, listed under their lower vertex.
    const heads = new Int32Array(vertexCount).fill(-1);
    const links = new Int32Array(indices.length * 2);
    for (let edge = 0; edge < indices.length; edge++) {
        const from = indices[edge];
        const to = indices[edge % 3 === 2 ? edge - 2 : edge + 1];
        const low = from < to ? from : to;
        let other = heads[low];
        // Stop after 16 edges, so that the centre of a huge fan does not take quadratic time.
        for (let left = 16; other >= 0 && links[other * 2] !== from + to;) other = --left > 0 ? links[other * 2 + 1] : -1;
        if (other >= 0) {
            neighbours[edge] = (other / 3) | 0;
            neighbours[other] = (edge / 3) | 0;
        } else {
            links[edge * 2] = from + to;
            links[edge * 2 + 1] = heads[low];
            heads[low] = edge;
        }
    }
    return neighbours;
}

/**
 * Finds the triangle nearest to a point. The triangles must be roughly in kd order, so that a tree of boxes needs no sorting. A
 * search walks from the last answer towards the point, and then works outwards, which suits points that follow each other closely.
 */
export class NearestTriangle {
    /** The last answer. Set it to start the next search elsewhere. */
    public triangle = 0;
    private readonly _positions: Float32Array;
    private readonly _indices: Uint32Array;
    private readonly _starts: Uint32Array;
    /** Node n has the children 2n and 2n + 1. Groups of triangles are the nodes from this one on. */
    private readonly _firstGroup: number;
    private readonly _groups: Uint32Array;
    private readonly _boxes: Float32Array;
    /** The oriented box of each node, fitted when it is first needed. */
    private readonly _orientedBoxes: (OrientedBox | undefined)[];
    /** How many groups all searches have visited beyond `MANY_GROUPS`. */
    private _waste = 0;
    private readonly _stack = new Int32Array(64);
    private readonly _neighbours: Int32Array;
    /** The edge of the last measured triangle beyond which the point lay, or -1. */
    private _exit = -1;

    public constructor({ positions, indices }: Triangles & { indices: Uint32Array }) {
        const depth = depthFor(indices.length / 3, GROUP_TRIANGLES);
        const starts = halvedRanges(indices.length / 3, depth);
        const firstGroup = 1 << depth;
        const boxes = new Float32Array(firstGroup * 12);
        this._starts = starts;
        this._firstGroup = firstGroup;
        this._boxes = boxes;
        this._orientedBoxes = new Array<undefined>(2 * firstGroup).fill(undefined);
        this._positions = positions;
        this._indices = indices;
        this._neighbours = neighboursOf(indices, positions.length / 3);
        this._groups = new Uint32Array(indices.length / 3);
        for (let group = 0; group < firstGroup; group++) {
            for (let at = starts[group]; at < starts[group + 1]; at++) this._groups[at] = firstGroup + group;
            for (let axis = 0; axis < 3; axis++) {
                let low = Infinity;
                let high = -Infinity;
                for (let at = starts[group] * 3, end = starts[group + 1] * 3; at < end; at++) {
                    const value = positions[indices[at] * 3 + axis];
                    if (value < low) low = value;
                    if (value > high) high = value;
                }
                boxes[(firstGroup + group) * 6 + axis] = low;
                boxes[(firstGroup + group) * 6 + 3 + axis] = high;
            }
        }
        for (let node = firstGroup - 1; node > 0; node--) {
            for (let axis = 0; axis < 3; axis++) {
                boxes[node * 6 + axis] = Math.min(boxes[node * 12 + axis], boxes[node * 12 + 6 + axis]);
                boxes[node * 6 + 3 + axis] = Math.max(boxes[node * 12 + 3 + axis], boxes[node * 12 + 9 + axis]);
            }
        }
    }

    /** The distance to the nearest triangle, or to the first one found within `enough`. */
    public distance(x: number, y: number, z: number, enough: number): number {
        const limit = enough * enough;
        const stack = this._stack;
        let best = Infinity;
        for (let step = 0, triangle = this.triangle; step < MAX_STEPS && triangle >= 0; step++) {
            const squared = this._toTriangle(triangle, x, y, z, Infinity);
            if (squared < best) {
                best = squared;
                this.triangle = triangle;
                if (best <= limit) return Math.sqrt(best);
            }
            triangle = this._exit < 0 ? -1 : this._neighbours[triangle * 3 + this._exit];
        }
        let branch = this._groups[this.triangle];
        let size = 1;
        let opened = 0;
        let isSlow = false;
        stack[0] = branch;
        while (best > limit) {
            if (size === 0) {
                if (branch === 1) break;
                stack[size++] = branch ^ 1;
                branch >>= 1;
            }
            const node = stack[--size];
            if (this._toBox(node, x, y, z) >= best || (isSlow && this._toOrientedBox(node, x, y, z) >= best)) continue;
            if (node < this._firstGroup) {
                const lead = isSlow
                    ? this._toOrientedBox(node * 2, x, y, z) - this._toOrientedBox(node * 2 + 1, x, y, z)
                    : this._toBox(node * 2, x, y, z) - this._toBox(node * 2 + 1, x, y, z);
                const nearer = lead <= 0 ? node * 2 : node * 2 + 1;
                stack[size++] = nearer ^ 1;
                stack[size++] = nearer;
                continue;
            }
            if (!isSlow && ++opened >= MANY_GROUPS && ++this._waste > FITTING_COST * this._orientedBoxes.length) {
                isSlow = true;
                stack[0] = 1;
                size = 1;
                branch = 1;
            }
            const end = this._starts[node - this._firstGroup + 1];
            for (let triangle = this._starts[node - this._firstGroup]; triangle < end && best > limit; triangle++) {
                const squared = this._toTriangle(triangle, x, y, z, best);
                if (squared < best) {
                    best = squared;
                    this.triangle = triangle;
                }
            }
        }
        return Math.sqrt(best);
    }

    private _toBox(node: number, x: number, y: number, z: number): number {
        const boxes = this._boxes;
        const at = node * 6;
        const dx = x < boxes[at] ? boxes[at] - x : x > boxes[at + 3] ? x - boxes[at + 3] : 0;
        const dy = y < boxes[at + 1] ? boxes[at + 1] - y : y > boxes[at + 4] ? y - boxes[at + 4] : 0;
        const dz = z < boxes[at + 2] ? boxes[at + 2] - z : z > boxes[at + 5] ? z - boxes[at + 5] : 0;
        return dx * dx + dy * dy + dz * dz;
    }

    private _toOrientedBox(node: number, x: number, y: number, z: number): number {
        if (!this._orientedBoxes[node]) {
            const levels = Math.clz32(node) - Math.clz32(this._firstGroup);
            const [start, end] = [node, node + 1].map((each) => this._starts[(each << levels) - this._firstGroup]);
            this._orientedBoxes[node] = fitOrientedBox({ positions: this._positions, indices: this._indices }, start, end);
        }
        return toOrientedBox(this._orientedBoxes[node], x, y, z);
    }

    /** The squared distance to a triangle, or `best` if the distance is certainly no less. */
    private _toTriangle(triangle: number, x: number, y: number, z: number, best: number): number {
        const positions = this._positions;
        const a = this._indices[triangle * 3] * 3;
        const b = this._indices[triangle * 3 + 1] * 3;
        const c = this._indices[triangle * 3 + 2] * 3;
        const ux = positions[b] - positions[a];
        const uy = positions[b + 1] - positions[a + 1];
        const uz = positions[b + 2] - positions[a + 2];
        const vx = positions[c] - positions[a];
        const vy = positions[c + 1] - positions[a + 1];
        const vz = positions[c + 2] - positions[a + 2];
        const px = x - positions[a];
        const py = y - positions[a + 1];
        const pz = z - positions[a + 2];
        const uu = ux * ux + uy * uy + uz * uz;
        const uv = ux * vx + uy * vy + uz * vz;
        const vv = vx * vx + vy * vy + vz * vz;
        const pu = px * ux + py * uy + pz * uz;
        const pv = px * vx + py * vy + pz * vz;
        // The point projects onto the plane at (s u + t v) / area. The nearest point is there, or on an edge that it lies beyond.
        const area = uu * vv - uv * uv;
        const s = vv * pu - uv * pv;
        const t = uu * pv - uv * pu;
        const isThin = area <= 1e-12 * uu * vv;
        if (s >= 0 && t >= 0 && area - s - t >= 0 && !isThin) {
            this._exit = -1;
            const height = px * (uy * vz - uz * vy) + py * (uz * vx - ux * vz) + pz * (ux * vy - uy * vx);
            return (height * height) / area;
        }
        const r = area - s - t;
        this._exit = t <= s && t <= r ? 0 : r <= s ? 1 : 2;
        const pp = px * px + py * py + pz * pz;
        if (t < 0 || isThin) best = toEdge(pp, pu, uu, best);
        if (s < 0 || isThin) best = toEdge(pp, pv, vv, best);
        if (r < 0 || isThin) best = toEdge(pp - 2 * pu + uu, pv - pu - uv + uu, uu - 2 * uv + vv, best);
        return best;
    }
}

/**
 * The squared distance from a point p to an edge e, or `best` if that is less. It takes their dot products, with both measured
 * from the edge's start.
 */
function toEdge(pp: number, pe: number, ee: number, best: number): number {
    const squared = pe <= 0 ? pp : pe >= ee ? pp - 2 * pe + ee : pp - (pe * pe) / ee;
    return squared >= best ? best : squared > 0 ? squared : 0;
}
