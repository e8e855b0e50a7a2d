// Douglas and Peucker's method of leaving points out of a line.

/**
 * The indices of the points that are kept, in order, from `first` to `last`. `errorOf` measures a point against the straight line
 * between two others. A point is left out only if that is within the tolerance.
 */
export function simplify(
    first: number,
    last: number,
    tolerance: number,
    errorOf: (point: number, from: number, to: number) => number,
): number[] {
    const kept = [first];
    // The points that are still to be reached, the next one last.
    const ahead = [last];
    while (ahead.length > 0) {
        const from = kept[kept.length - 1];
        const to = ahead[ahead.length - 1];
        let worst: number | undefined;
        let greatest = tolerance;
        for (let point = from + 1; point < to; point++) {
            const error = errorOf(point, from, to);
            if (error <= greatest) continue;
            greatest = error;
            worst = point;
        }
        if (worst === undefined) kept.push(ahead.pop()!);
        else ahead.push(worst);
    }
    return kept;
}
