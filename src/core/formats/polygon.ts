/** Ear clipping takes time that grows with the square of the corners, or worse. */
export const MAX_CONCAVE_CORNERS = 2000;

/**
 * Writes the triangles of a polygon, two fewer than its corners and wound as it is, to `indices` from `at`.
 * Returns false if it is concave and has too many corners.
 */
export function splitPolygon(corners: Uint32Array, positions: Float32Array, indices: Uint32Array, at: number): boolean {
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
    let [facing, largest] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
        let area = 0;
        for (let step = 2; step < corners.length; step++) area += areaAlong(axis, corners[0], corners[step - 1], corners[step]);
        if (Math.abs(area) > Math.abs(largest)) [facing, largest] = [axis, area];
    }
    const turn = (a: number, b: number, c: number): number => areaAlong(facing, a, b, c) * Math.sign(largest);
    const emit = (a: number, b: number, c: number): void => {
        indices[at++] = a;
        indices[at++] = b;
        indices[at++] = c;
    };

    let ring: Uint32Array | number[] = corners;
    if (corners.some((corner, step) => step > 1 && turn(corners[0], corners[step - 1], corner) < 0)) {
        if (corners.length > MAX_CONCAVE_CORNERS) return false;
        const left = (ring = Array.from(corners));
        // A polygon that crosses itself runs out of ears, and the rest of it becomes a fan.
        for (let step = 0, misses = 0; left.length > 3 && misses < left.length; step = (step + 1) % left.length) {
            const [a, b, c] = [left.at(step - 1)!, left[step], left[(step + 1) % left.length]];
            const isInside = (p: number): boolean =>
                p !== a && p !== b && p !== c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
            if (turn(a, b, c) <= 0 || left.some(isInside)) misses++;
            else {
                emit(a, b, c);
                left.splice(step, 1);
                misses = 0;
            }
        }
    }
    for (let step = 2; step < ring.length; step++) emit(ring[0], ring[step - 1], ring[step]);
    return true;
}
