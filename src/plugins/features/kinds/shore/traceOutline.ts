// The shoreline is where the ground's triangles cross the level. It is traced round the mask, and then simplified.
import { saturate } from "../../../../core/generation/arithmetic.js";
import type { ExactGround } from "../../model/solver.js";
import { NEIGHBOUR_COLUMNS, NEIGHBOUR_ROWS } from "../lake/floodRange.js";
import { hasSample, type SampleMask } from "../lake/sampleMask.js";

/** How far the outline may stray from the shoreline, in cells. */
const TOLERANCE = 0.25;

/** The x1, z1, x2 and z2 of each edge of each ring. The mask's samples and their neighbours must be loaded. */
export function traceOutline(mask: SampleMask, level: number, ground: ExactGround): Float64Array {
    const { firstRow, rowStarts, runs } = mask;
    const tolerance = TOLERANCE * Math.min(mask.lattice.cellX, mask.lattice.cellZ);
    const tracedRunEnds = new Set<string>();
    const edges: number[] = [];
    for (let index = 0; index < rowStarts.length - 1; index++) {
        // Every ring passes the right end of some run.
        for (let at = rowStarts[index] + 1; at < rowStarts[index + 1]; at += 2) {
            if (tracedRunEnds.has(`${runs[at]} ${firstRow + index}`)) continue;
            const ring = traceRing(mask, level, ground, { column: runs[at], row: firstRow + index }, tracedRunEnds);
            addSimplified(edges, ring, tolerance);
        }
    }
    return Float64Array.from(edges);
}

/** Walks from one wet sample's dry side to the next, a triangle at a time. The ring's last x and z repeat its first. */
function traceRing(
    mask: SampleMask,
    level: number,
    ground: ExactGround,
    start: { column: number; row: number },
    tracedRunEnds: Set<string>,
): number[] {
    const { originX, originZ, cellX, cellZ } = mask.lattice;
    const ring: number[] = [];
    let { column, row } = start;
    let side = 0;
    do {
        if (side === 0) tracedRunEnds.add(`${column} ${row}`);
        const wet = ground.sampleAt(column, row);
        const dry = ground.sampleAt(column + NEIGHBOUR_COLUMNS[side], row + NEIGHBOUR_ROWS[side]);
        // Where a river takes over, the next sample is under water too.
        const share = dry >= level ? (level - wet) / (dry - wet) : 1;
        ring.push(originX + (column + share * NEIGHBOUR_COLUMNS[side]) * cellX);
        ring.push(originZ + (row + share * NEIGHBOUR_ROWS[side]) * cellZ);

        const next = (side + 1) % 6;
        if (hasSample(mask, column + NEIGHBOUR_COLUMNS[next], row + NEIGHBOUR_ROWS[next])) {
            column += NEIGHBOUR_COLUMNS[next];
            row += NEIGHBOUR_ROWS[next];
            side = (side + 5) % 6;
        } else {
            side = next;
        }
    } while (side !== 0 || column !== start.column || row !== start.row);
    ring.push(ring[0], ring[1]);
    return ring;
}

/** Douglas and Peucker's method. The ring is first cut in three, so that even the smallest keeps an area. */
function addSimplified(edges: number[], ring: number[], tolerance: number): void {
    const last = ring.length / 2 - 1;
    const cuts = [last, Math.floor((2 * last) / 3), Math.floor(last / 3)];
    let from = 0;
    while (cuts.length > 0) {
        const to = cuts[cuts.length - 1];
        const farthest = findFarthest(ring, from, to, tolerance);
        if (farthest !== undefined) {
            cuts.push(farthest);
            continue;
        }
        edges.push(ring[2 * from], ring[2 * from + 1], ring[2 * to], ring[2 * to + 1]);
        from = cuts.pop()!;
    }
}

/** The point between two others that is farthest from the edge that joins them, if it is beyond the tolerance. */
function findFarthest(ring: number[], from: number, to: number, tolerance: number): number | undefined {
    const alongX = ring[2 * to] - ring[2 * from];
    const alongZ = ring[2 * to + 1] - ring[2 * from + 1];
    const squaredLength = alongX * alongX + alongZ * alongZ || 1;
    let farthest: number | undefined;
    let most = tolerance * tolerance;
    for (let point = from + 1; point < to; point++) {
        const x = ring[2 * point] - ring[2 * from];
        const z = ring[2 * point + 1] - ring[2 * from + 1];
        const share = saturate((x * alongX + z * alongZ) / squaredLength);
        const awayX = x - share * alongX;
        const awayZ = z - share * alongZ;
        if (awayX * awayX + awayZ * awayZ <= most) continue;
        most = awayX * awayX + awayZ * awayZ;
        farthest = point;
    }
    return farthest;
}
