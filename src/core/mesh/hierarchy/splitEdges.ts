// Soil is worked out at vertices, so a coarse mesh needs more of them. A triangle is halved across its longest edge until none is
// too long. Whether an edge splits depends on its two ends alone, so the triangles on either side agree.
import { faceNormal, hasNormal, setUnit, squaredLength, type Soup } from "./soup.js";

/**
 * Returns a function that bisects a triangle and calls `keep` for each final one. `split` returns the vertex between two others,
 * or -1 to stop.
 */
function bisector(
    positions: Float32Array,
    longest: number,
    split: (a: number, b: number, depth: number) => number,
    keep?: (a: number, b: number, c: number) => void,
): (a: number, b: number, c: number, depth: number) => void {
    const bisect = (a: number, b: number, c: number, depth: number): void => {
        const ab = squaredLength(positions, a, b);
        const bc = squaredLength(positions, b, c);
        const ca = squaredLength(positions, c, a);
        if (Math.max(ab, bc, ca) <= longest * longest) return keep?.(a, b, c);
        if (ab < bc || ab < ca) return bisect(b, c, a, depth);
        const middle = split(a, b, depth);
        if (middle < 0) return;
        bisect(a, middle, c, depth + 1);
        bisect(middle, b, c, depth + 1);
    };
    return bisect;
}

function average(values: Float32Array | Uint8Array, size: number, a: number, b: number, target: number): void {
    for (let at = 0; at < size; at++) values[target * size + at] = (values[a * size + at] + values[b * size + at]) / 2;
}

function countSplits({ positions, indices }: Soup, longest: number, budget: number): number {
    // The triangle's corners, then one midpoint for each depth. Only an edge too short for floats to halve goes deeper.
    const maxDepth = 100;
    const points = new Float32Array((3 + maxDepth) * 3);
    let count = 0;
    const bisect = bisector(points, longest, (a, b, depth) => {
        if (depth === maxDepth) count = Infinity;
        if (++count > budget) return -1;
        average(points, 3, a, b, 3 + depth);
        return 3 + depth;
    });
    for (let at = 0; at < indices.length && count <= budget; at += 3) {
        for (let corner = 0; corner < 3; corner++)
            for (let axis = 0; axis < 3; axis++) points[corner * 3 + axis] = positions[indices[at + corner] * 3 + axis];
        bisect(0, 1, 2, 0);
    }
    return count;
}

export interface SplitPlan {
    /** The greatest length of an edge, in metres. */
    longest: number;
    splits: number;
}

/** Raises the wanted edge length until the splits fit the budget. Each split adds a triangle and a vertex. */
export function planSplits(soup: Soup, wanted: number, budget: number): SplitPlan {
    for (let longest = wanted; ; longest *= 1.2) {
        const splits = countSplits(soup, longest, budget);
        if (splits <= budget) return { longest, splits };
    }
}

function grown<Values extends Float32Array | Uint8Array>(values: Values, extra: number): Values {
    const result = new (values.constructor as new (length: number) => Values)(values.length + extra);
    result.set(values);
    return result;
}

/** Carries out a plan. The new vertices are not welded. */
export function splitEdges(soup: Soup, { longest, splits }: SplitPlan): Soup {
    const positions = grown(soup.positions, splits * 3);
    const normals = grown(soup.normals, splits * 3);
    const flags = grown(soup.flags, splits);
    const colors = soup.colors && grown(soup.colors, splits * 4);
    const uvs = soup.uvs && grown(soup.uvs, splits * 2);
    const indices = new Uint32Array(soup.indices.length + splits * 3);
    const face = new Float64Array(3);
    let vertex = soup.flags.length;
    let corner = 0;
    const normalAt = (end: number, axis: number): number => (hasNormal(normals, end) ? normals[end * 3 + axis] : face[axis]);
    const split = (a: number, b: number): number => {
        average(positions, 3, a, b, vertex);
        if (colors) average(colors, 4, a, b, vertex);
        if (uvs) average(uvs, 2, a, b, vertex);
        flags[vertex] = flags[a];
        if (hasNormal(normals, a) || hasNormal(normals, b)) {
            const x = normalAt(a, 0) + normalAt(b, 0);
            const y = normalAt(a, 1) + normalAt(b, 1);
            setUnit(normals, vertex * 3, x, y, normalAt(a, 2) + normalAt(b, 2));
        }
        return vertex++;
    };
    const bisect = bisector(positions, longest, split, (a, b, c) => {
        indices[corner++] = a;
        indices[corner++] = b;
        indices[corner++] = c;
    });
    for (let at = 0; at < soup.indices.length; at += 3) {
        faceNormal(positions, soup.indices[at], soup.indices[at + 1], soup.indices[at + 2], face);
        bisect(soup.indices[at], soup.indices[at + 1], soup.indices[at + 2], 0);
    }
    return { positions, normals, flags, colors, uvs, indices };
}
