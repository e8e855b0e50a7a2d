// After Lauterbach and others, "Fast BVH Construction on GPUs": items are sorted along a Morton curve, and split where their codes
// first differ. It takes linear time, which lets a query build the hierarchies that it meets.
import type { Positions } from "./meshData.js";

const AXIS_BITS = 10;
const CELLS = 1 << AXIS_BITS;
/** The low bits of a link hold a leaf's number of items, and are 0 for an inner node. */
export const COUNT_BITS = 4;
export const COUNT_MASK = (1 << COUNT_BITS) - 1;
/** The tree has at most one level for each bit of a Morton code, and then halves the items that share a code. */
export const MAX_DEPTH = 3 * AXIS_BITS + 32;

/** Each number with two zeros inserted between its bits, for interleaving. */
const SPREAD = Int32Array.from({ length: CELLS }, (_, value) => parseInt([...value.toString(2)].join("00"), 2));

/** A bounding volume hierarchy. A box is six numbers: the least x, y and z, and then the greatest. */
export class Bvh {
    public readonly boxes: Positions;
    /**
     * One for each node. The high bits hold a leaf's first index into `order`, or an inner node's second child. An inner node's
     * first child is the next node.
     */
    public readonly links: Int32Array;
    public readonly order: Uint16Array | Int32Array;

    /** A leaf has up to `leafSize` items, which is at most `COUNT_MASK`. With no items there are no nodes. */
    public constructor(items: Positions, leafSize: number) {
        const count = items.length / 6;
        const { codes, order } = sortByCode(mortonCodes(items));
        const links = new Int32Array(2 * count);
        this.links = links.slice(0, count > 0 ? split(codes, 0, count, leafSize, links, 0) : 0);
        this.boxes = fitBoxes(this.links, order, items);
        this.order = count > 0x10000 ? order : new Uint16Array(order);
    }

    /** Builds a hierarchy over the triangles of the first `indexCount` indices. */
    public static OfTriangles(positions: Positions, indices: Uint16Array, indexCount: number, leafSize: number): Bvh {
        const items = newArrayLike(positions, 2 * indexCount);
        for (let at = 0; at < indexCount; at += 3) {
            const a = 3 * indices[at];
            const b = 3 * indices[at + 1];
            const c = 3 * indices[at + 2];
            for (let axis = 0; axis < 3; axis++) {
                items[2 * at + axis] = Math.min(positions[a + axis], positions[b + axis], positions[c + axis]);
                items[2 * at + axis + 3] = Math.max(positions[a + axis], positions[b + axis], positions[c + axis]);
            }
        }
        return new Bvh(items, leafSize);
    }
}

/** Boxes use the same precision as the positions, so that rounding leaves no position outside them. */
function newArrayLike(values: Positions, length: number): Positions {
    return values.BYTES_PER_ELEMENT === 8 ? new Float64Array(length) : new Float32Array(length);
}

/** The Morton codes of the boxes' centres. Cells are cubes, so that flat ground is not split by height. */
function mortonCodes(items: Positions): Int32Array {
    const least = new Float64Array(3);
    let size = 0;
    for (let axis = 0; axis < 3; axis++) {
        let low = Infinity;
        let high = -Infinity;
        for (let at = axis; at < items.length; at += 6) {
            const centre = items[at] + items[at + 3];
            if (centre < low) low = centre;
            if (centre > high) high = centre;
        }
        least[axis] = low;
        size = Math.max(size, high - low);
    }
    const scale = size > 0 ? (CELLS - 0.5) / size : 0;
    const codes = new Int32Array(items.length / 6);
    for (let item = 0, at = 0; item < codes.length; item++) {
        codes[item] =
            (SPREAD[((items[at] + items[at + 3] - least[0]) * scale) | 0] << 2) |
            SPREAD[((items[at + 1] + items[at + 4] - least[1]) * scale) | 0] |
            (SPREAD[((items[at + 2] + items[at + 5] - least[2]) * scale) | 0] << 1);
        at += 6;
    }
    return codes;
}

/** A radix sort. */
function sortByCode(codes: Int32Array): { codes: Int32Array; order: Int32Array } {
    const count = codes.length;
    let order = new Int32Array(count);
    let nextOrder = new Int32Array(count);
    let nextCodes: Int32Array = new Int32Array(count);
    const starts = new Int32Array(CELLS + 1);
    for (let at = 0; at < count; at++) order[at] = at;
    for (let shift = 0; shift < 3 * AXIS_BITS; shift += AXIS_BITS) {
        starts.fill(0);
        for (let at = 0; at < count; at++) starts[((codes[at] >> shift) & (CELLS - 1)) + 1]++;
        for (let digit = 1; digit < CELLS; digit++) starts[digit] += starts[digit - 1];
        for (let at = 0; at < count; at++) {
            const to = starts[(codes[at] >> shift) & (CELLS - 1)]++;
            nextCodes[to] = codes[at];
            nextOrder[to] = order[at];
        }
        [codes, nextCodes, order, nextOrder] = [nextCodes, codes, nextOrder, order];
    }
    return { codes, order };
}

/** Writes the subtree of a run of items from `node` on, and returns the next free node. */
function split(codes: Int32Array, first: number, end: number, leafSize: number, links: Int32Array, node: number): number {
    if (end - first <= leafSize) {
        links[node] = (first << COUNT_BITS) | (end - first);
        return node + 1;
    }
    let middle = (first + end) >> 1;
    if (codes[first] !== codes[end - 1]) {
        const bit = 1 << (31 - Math.clz32(codes[first] ^ codes[end - 1]));
        middle = end - 1;
        for (let below = first; middle - below > 1;) {
            const probe = (below + middle) >> 1;
            if (codes[probe] & bit) middle = probe;
            else below = probe;
        }
    }
    const second = split(codes, first, middle, leafSize, links, node + 1);
    links[node] = second << COUNT_BITS;
    return split(codes, middle, end, leafSize, links, second);
}

function fitBoxes(links: Int32Array, order: Int32Array, items: Positions): Positions {
    const boxes = newArrayLike(items, 6 * links.length);
    for (let node = links.length - 1; node >= 0; node--) {
        const count = links[node] & COUNT_MASK;
        const link = links[node] >> COUNT_BITS;
        for (let axis = 0; axis < 3; axis++) {
            let low = Infinity;
            let high = -Infinity;
            if (count === 0) {
                low = Math.min(boxes[6 * node + 6 + axis], boxes[6 * link + axis]);
                high = Math.max(boxes[6 * node + 9 + axis], boxes[6 * link + 3 + axis]);
            }
            for (let place = link; place < link + count; place++) {
                const at = 6 * order[place] + axis;
                if (items[at] < low) low = items[at];
                if (items[at + 3] > high) high = items[at + 3];
            }
            boxes[6 * node + axis] = low;
            boxes[6 * node + 3 + axis] = high;
        }
    }
    return boxes;
}
