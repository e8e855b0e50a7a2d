// The meshes that are drawn for each instance. They hold no positions: each vertex only tells the shader which one it is.
import { PATCH_CELLS } from "../baking/tileLayout.js";
import { BLADES_PER_STALK, type BladeLevel } from "./bladeLevels.js";

/** The fourth number of a vertex. */
export const PART = { blade: 0, stem: 1, head: 2 } as const;
/** The corners round a stalk's head, which are in turn far from its middle and near it. */
export const HEAD_CORNERS = 12;

export interface BladeGeometry {
    /**
     * Four numbers for each vertex: the index of its blade or stalk; how far along the blade it is, from 0 to 1; its side, -1 or 1; and its
     * `PART`. In a head, the middle two are the index of its corner, and 1 on the rim or 0 in the middle.
     */
    vertices: number[];
    indices: number[];
}

export function createBlades({ blades, segments, hasStalks }: BladeLevel): BladeGeometry {
    const geometry: BladeGeometry = { vertices: [], indices: [] };
    if (hasStalks) addStalks(geometry, blades / BLADES_PER_STALK);
    for (let blade = 0; blade < blades; blade++) {
        const last = addRibbon(geometry, blade, segments - 1, segments, PART.blade);
        geometry.vertices.push(blade, 1, 0, PART.blade);
        geometry.indices.push(last, last + 1, last + 2);
    }
    return geometry;
}

function addStalks(geometry: BladeGeometry, count: number): void {
    for (let stalk = 0; stalk < count; stalk++) {
        const middle = addRibbon(geometry, stalk, 3, 3, PART.stem) + 2;
        geometry.vertices.push(stalk, 0, 0, PART.head);
        for (let corner = 0; corner < HEAD_CORNERS; corner++) {
            geometry.vertices.push(stalk, corner, 1, PART.head);
            geometry.indices.push(middle, middle + 1 + corner, middle + 1 + ((corner + 1) % HEAD_CORNERS));
        }
    }
}

/** Two triangles for each of a patch's cells. Here a vertex is the cell's column and row, and then the corner's, 0 or 1. */
export function createSheet(): BladeGeometry {
    const geometry: BladeGeometry = { vertices: [], indices: [] };
    for (let cell = 0; cell < PATCH_CELLS ** 2; cell++) {
        for (let corner = 0; corner < 4; corner++)
            geometry.vertices.push(cell % PATCH_CELLS, Math.floor(cell / PATCH_CELLS), corner & 1, corner >> 1);
        geometry.indices.push(...[0, 1, 2, 1, 3, 2].map((corner) => 4 * cell + corner));
    }
    return geometry;
}

/** Adds the first `quads` of a ribbon's segments. Returns the index of the first vertex in its last row. */
function addRibbon({ vertices, indices }: BladeGeometry, blade: number, quads: number, segments: number, part: number): number {
    const first = vertices.length / 4;
    for (let row = 0; row <= quads; row++) {
        const left = first + 2 * row;
        vertices.push(blade, row / segments, -1, part, blade, row / segments, 1, part);
        if (row < quads) indices.push(left, left + 1, left + 2, left + 1, left + 3, left + 2);
    }
    return first + 2 * quads;
}
