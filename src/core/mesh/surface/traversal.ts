// Traversals of a `Bvh`. They use no callbacks and keep their numbers in typed arrays, so that a query allocates nothing.
import type { LocalRay, Triple } from "../../exactSurface.js";
import type { Extent } from "../../box.js";
import { COUNT_BITS, COUNT_MASK, MAX_DEPTH, type Bvh } from "../bvh.js";

/** Makes up for rounding, so that a ray through a box's edge is never lost. */
const WIDEN = 1 + 1e-12;

/** Lists the items of the leaves that touch a box. */
export class BoxTraversal {
    /** The query box, in the same layout as a `Bvh`'s boxes. */
    public readonly box = new Float64Array(6);
    private readonly _stack = new Int32Array(MAX_DEPTH + 1);
    private _bvh!: Bvh;
    private _depth = 0;
    private _place = 0;
    private _end = 0;

    public setBox({ minX, minY, minZ, maxX, maxY, maxZ }: Extent): this {
        this.box.set([minX, minY, minZ, maxX, maxY, maxZ]);
        return this;
    }

    /** Sets the query box to the vertical line through a point. */
    public setColumn(point: Triple): this {
        const { box } = this;
        box[0] = point[0];
        box[1] = -Infinity;
        box[2] = point[2];
        box[3] = point[0];
        box[4] = Infinity;
        box[5] = point[2];
        return this;
    }

    public start(bvh: Bvh): void {
        this._bvh = bvh;
        this._stack[0] = 0;
        this._place = 0;
        this._end = 0;
        this._depth = Math.min(bvh.links.length, 1);
    }

    /** Returns the next item, or -1 at the end. */
    public next(): number {
        return this._place < this._end || this._findLeaf() ? this._bvh.order[this._place++] : -1;
    }

    private _findLeaf(): boolean {
        const { boxes, links } = this._bvh;
        const { box, _stack: stack } = this;
        for (let depth = this._depth; depth > 0;) {
            for (let node = stack[--depth]; ; node++) {
                const at = 6 * node;
                if (!(boxes[at] <= box[3] && boxes[at + 3] >= box[0] && boxes[at + 2] <= box[5] && boxes[at + 5] >= box[2]))
                    break;
                if (!(boxes[at + 1] <= box[4] && boxes[at + 4] >= box[1])) break;
                const link = links[node];
                if (link & COUNT_MASK) {
                    this._place = link >> COUNT_BITS;
                    this._end = this._place + (link & COUNT_MASK);
                    this._depth = depth;
                    return true;
                }
                stack[depth++] = link >> COUNT_BITS;
            }
        }
        this._depth = 0;
        return false;
    }

    /** Everything that `next` would give, in the same order. */
    public listAll(bvh: Bvh): number[] {
        const found: number[] = [];
        this.start(bvh);
        for (let index = this.next(); index >= 0; index = this.next()) found.push(index);
        return found;
    }
}

/** Lists the leaves that a ray passes through, the nearer first. The ray may be shortened on the way. */
export class RayTraversal {
    private readonly _stack = new Int32Array(MAX_DEPTH + 1);
    /** How far along the ray each node on the stack begins. */
    private readonly _entries = new Float64Array(MAX_DEPTH + 1);
    private readonly _inverse: Triple = new Float64Array(3);
    /** For each axis, the offset within a box of the side through which the ray enters. */
    private readonly _sides = new Int32Array(3);
    private _ray!: LocalRay;
    private _bvh!: Bvh;
    private _depth = 0;

    public aim(ray: LocalRay): void {
        this._ray = ray;
        for (let axis = 0; axis < 3; axis++) {
            this._inverse[axis] = 1 / ray.direction[axis];
            this._sides[axis] = this._inverse[axis] < 0 ? 3 : 0;
        }
    }

    public start(bvh: Bvh): void {
        this._bvh = bvh;
        this._depth = 0;
        if (bvh.links.length > 0) this._push(bvh.boxes, 0);
    }

    /** The next leaf's link, or 0 at the end. */
    public next(): number {
        const { boxes, links } = this._bvh;
        const { _stack: stack, _entries: entries } = this;
        while (this._depth > 0) {
            const depth = --this._depth;
            if (entries[depth] > this._ray.length * WIDEN) continue;
            const node = stack[depth];
            const link = links[node];
            if (link & COUNT_MASK) return link;
            this._push(boxes, node + 1);
            this._push(boxes, link >> COUNT_BITS);
            if (this._depth < depth + 2 || entries[depth] >= entries[depth + 1]) continue;
            const nearer = entries[depth];
            entries[depth] = entries[depth + 1];
            entries[depth + 1] = nearer;
            stack[depth] = link >> COUNT_BITS;
            stack[depth + 1] = node + 1;
        }
        return 0;
    }

    /** Pushes a node if the ray meets its box. A ray that runs along a side gives NaN there, which the comparisons ignore. */
    private _push(boxes: Bvh["boxes"], node: number): void {
        const { origin } = this._ray;
        let near = 0;
        let far = this._ray.length;
        for (let axis = 0; axis < 3; axis++) {
            const side = this._sides[axis];
            const enters = (boxes[6 * node + axis + side] - origin[axis]) * this._inverse[axis];
            const leaves = (boxes[6 * node + axis + 3 - side] - origin[axis]) * this._inverse[axis];
            if (enters > near) near = enters;
            if (leaves < far) far = leaves;
        }
        if (near > far * WIDEN || near === Infinity) return;
        this._stack[this._depth] = node;
        this._entries[this._depth++] = near;
    }
}
