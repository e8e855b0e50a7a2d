/** Ear clipping takes time that grows with the square of the corners. */
export const MAX_CONCAVE_CORNERS = 2000;

/**
 * Writes the triangles of a polygon, two fewer than its corners and wound as it is, to `indices` from `at`.
 * Returns false if it is concave and has too many corners.
 */
export function splitPolygon(corners: Uint32Array, positions: Float64Array, indices: Uint32Array, at: number): boolean {
    // Twice the area of a triangle, seen along an axis.
    const areaAlong = (axis: number, a: number, b: number, c: number): number => {
        const u = (axis + 1) % 3;
        const v = (axis + 2) % 3;
        const startU = positions[3 * a + u];
        const startV = positions[3 * a + v];
        return (
            (positions[3 * b + u] - startU) * (positions[3 * c + v] - startV) -
            (positions[3 * b + v] - startV) * (positions[3 * c + u] - startU)
        );
    };
    let facing = 0;
    let largest = 0;
    for (let axis = 0; axis < 3; axis++) {
        let area = 0;
        for (let step = 2; step < corners.length; step++) area += areaAlong(axis, corners[0], corners[step - 1], corners[step]);
        if (Math.abs(area) > Math.abs(largest)) {
            facing = axis;
            largest = area;
        }
    }
    const turn = (a: number, b: number, c: number): number => areaAlong(facing, a, b, c) * Math.sign(largest);
    const isSamePosition = (a: number, b: number): boolean =>
        positions[3 * a] === positions[3 * b] &&
        positions[3 * a + 1] === positions[3 * b + 1] &&
        positions[3 * a + 2] === positions[3 * b + 2];
    const emit = (a: number, b: number, c: number): void => {
        indices[at++] = a;
        indices[at++] = b;
        indices[at++] = c;
    };

    let ring: Uint32Array | number[] = corners;
    if (corners.some((corner, step) => step > 1 && turn(corners[0], corners[step - 1], corner) < 0)) {
        if (corners.length > MAX_CONCAVE_CORNERS) return false;
        ring = clipEars(corners, turn, isSamePosition, emit);
    }
    for (let step = 2; step < ring.length; step++) emit(ring[0], ring[step - 1], ring[step]);
    return true;
}

/**
 * Emits triangles by ear clipping, and returns the corners that are left: three, or more if the polygon crosses itself and runs
 * out of ears. Corners are compared by position, because one may appear twice in a row, or on both sides of the cut that leads to
 * a hole.
 */
function clipEars(
    corners: Uint32Array,
    turn: (a: number, b: number, c: number) => number,
    isSamePosition: (a: number, b: number) => boolean,
    emit: (a: number, b: number, c: number) => void,
): number[] {
    const left = Array.from(corners);
    const isEar = (a: number, b: number, c: number): boolean => {
        const isInside = (p: number): boolean =>
            turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && ![a, b, c].some((end) => isSamePosition(p, end));
        return turn(a, b, c) > 0 && !left.some(isInside);
    };
    const isDegenerate = (a: number, b: number, c: number): boolean =>
        isSamePosition(a, b) || isSamePosition(b, c) || isSamePosition(c, a);
    const around = (step: number): [number, number, number] => [left.at(step - 1)!, left[step], left[(step + 1) % left.length]];
    for (let step = 0, misses = 0; left.length > 3 && misses < left.length;) {
        // Clip degenerate triangles first, because their edges would hide which way their neighbours turn.
        const empty = misses > 0 ? -1 : left.findIndex((_, each) => isDegenerate(...around(each)));
        if (empty >= 0) step = empty;
        if (empty >= 0 || isEar(...around(step))) {
            emit(...around(step));
            left.splice(step, 1);
            // Only the neighbours can have become ears.
            step = (step + left.length - 1) % left.length;
            misses = 0;
        } else {
            step = (step + 1) % left.length;
            misses++;
        }
    }
    return left;
}
