// The sea's mesh: nested square loops round the camera. The inner ones lie on one even grid, which the waves move.
import type { WaterGeometry } from "./waterMesh.js";

/** The mesh follows the camera in steps of its widest cell under the waves, so that no vertex slides over them. */
export const SEA_STEP = 4;
/** Metres from the camera at which the waves have faded into ripples. */
export const WAVE_REACH = 88;
/** Metres to the outermost loop. It is lifted to the eye's height, so that the sea meets the horizon from any altitude. */
const SEA_RADIUS = 400_000;
/** Each flat loop is this many times wider than the one before. */
const GROWTH = 1.6;
const FLAT_SEGMENTS = 8;

interface Loop {
    radius: number;
    /** Along each side. */
    segments: number;
}

/** `finestCell` is 1 or 2 metres. A vertex's y is 1 on the outermost loop, and otherwise 0. */
export function createSeaGeometry(finestCell: number): WaterGeometry {
    const loops: Loop[] = [];
    let radius = 0;
    while (radius < WAVE_REACH + SEA_STEP) {
        const cell = radius < 16 ? finestCell : radius < 40 ? 2 : SEA_STEP;
        radius += cell;
        loops.push({ radius, segments: (2 * radius) / cell });
    }
    return joinAll([...loops, ...flatLoopsBeyond(radius)]);
}

/** The same with no grid for waves. Its triangles look small from the eye, so none reaches from the picture to behind the camera. */
export function createAbyssGeometry(): WaterGeometry {
    return joinAll(flatLoopsBeyond(2));
}

function flatLoopsBeyond(innerRadius: number): Loop[] {
    const loops: Loop[] = [];
    for (let radius = innerRadius * GROWTH; radius * GROWTH < SEA_RADIUS; radius *= GROWTH)
        loops.push({ radius, segments: FLAT_SEGMENTS });
    return [...loops, { radius: SEA_RADIUS, segments: FLAT_SEGMENTS }];
}

/** The triangles run from far to near, so that a wave covers those behind it though the sea writes no depth. */
function joinAll(loops: Loop[]): WaterGeometry {
    const positions = [0, 0, 0];
    const indices: number[] = [];
    let inner = { start: 0, count: 1 };
    for (const loop of loops) {
        const outer = { start: positions.length / 3, count: 4 * loop.segments };
        addLoop(positions, loop);
        joinLoops(indices, inner, outer);
        inner = outer;
    }
    return { positions, indices: indices.reverse() };
}

function addLoop(positions: number[], { radius, segments }: Loop): void {
    const y = Number(radius === SEA_RADIUS);
    for (let side = 0; side < 4; side++) {
        const sign = side < 2 ? 1 : -1;
        for (let step = 0; step < segments; step++) {
            const along = sign * radius * ((2 * step) / segments - 1);
            if (side % 2 === 0) positions.push(along, y, -sign * radius);
            else positions.push(sign * radius, y, along);
        }
    }
}

/** Fills the gap between two loops, by stepping along whichever is behind. Both start at the same corner. */
function joinLoops(indices: number[], inner: { start: number; count: number }, outer: { start: number; count: number }): void {
    const innerEdges = inner.count > 1 ? inner.count : 0;
    let innerStep = 0;
    let outerStep = 0;
    while (innerStep < innerEdges || outerStep < outer.count) {
        indices.push(inner.start + (innerStep % inner.count), outer.start + (outerStep % outer.count));
        const isInnerBehind = innerStep < innerEdges && (innerStep + 0.5) * outer.count < (outerStep + 0.5) * inner.count;
        if (isInnerBehind) innerStep++;
        else outerStep++;
        indices.push(isInnerBehind ? inner.start + (innerStep % inner.count) : outer.start + (outerStep % outer.count));
    }
}
