// The shoreline is where the ground's triangles cross the level. It is traced round the mask, and then simplified.
import type { Place } from "../../geometry/points.js";
import { distanceToSegment } from "../../geometry/polygon.js";
import { simplify } from "../../geometry/simplify.js";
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

/** Walks from one wet sample's dry side to the next, a triangle at a time. The ring's last place repeats its first. */
function traceRing(
    mask: SampleMask,
    level: number,
    ground: ExactGround,
    start: { column: number; row: number },
    tracedRunEnds: Set<string>,
): Place[] {
    const { originX, originZ, cellX, cellZ } = mask.lattice;
    const ring: Place[] = [];
    let { column, row } = start;
    let side = 0;
    do {
        if (side === 0) tracedRunEnds.add(`${column} ${row}`);
        const wet = ground.sampleAt(column, row);
        const dry = ground.sampleAt(column + NEIGHBOUR_COLUMNS[side], row + NEIGHBOUR_ROWS[side]);
        // Where a river takes over, the next sample is under water too.
        const share = dry >= level ? (level - wet) / (dry - wet) : 1;
        ring.push({
            x: originX + (column + share * NEIGHBOUR_COLUMNS[side]) * cellX,
            z: originZ + (row + share * NEIGHBOUR_ROWS[side]) * cellZ,
        });

        const next = (side + 1) % 6;
        if (hasSample(mask, column + NEIGHBOUR_COLUMNS[next], row + NEIGHBOUR_ROWS[next])) {
            column += NEIGHBOUR_COLUMNS[next];
            row += NEIGHBOUR_ROWS[next];
            side = (side + 5) % 6;
        } else {
            side = next;
        }
    } while (side !== 0 || column !== start.column || row !== start.row);
    ring.push(ring[0]);
    return ring;
}

/** The ring is first cut in three, so that even the smallest keeps an area. */
function addSimplified(edges: number[], ring: readonly Place[], tolerance: number): void {
    const last = ring.length - 1;
    const cuts = [0, Math.floor(last / 3), Math.floor((2 * last) / 3), last];
    const errorOf = (point: number, from: number, to: number): number => distanceToSegment(ring[point], ring[from], ring[to]);
    for (let part = 0; part < 3; part++) {
        const kept = simplify(cuts[part], cuts[part + 1], tolerance, errorOf).map((at) => ring[at]);
        for (let at = 1; at < kept.length; at++) edges.push(kept[at - 1].x, kept[at - 1].z, kept[at].x, kept[at].z);
    }
}
