// The ground's triangles round a prop, as a job takes them.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../core/box.js";
import type { ExactSurface, Triangles } from "../../core/exactSurface.js";
import type { Point } from "../../core/point.js";
import { TerrainError } from "../../core/terrainError.js";
import { regionToLocal, trianglesToWorld } from "../../gameplay/regionMesh.js";
import type { TerrainContext } from "../../terrain/plugin.js";

/** Ground within this many metres of a prop shades it. Where that has too many triangles, the next distance is tried. */
const REACHES = [64, 32, 16, 8, 4, 2, 1];
const MAX_TRIANGLES = 500_000;

/** Two triangles at y = 0 that reach `margin` metres beyond a box. */
export function levelGroundUnder(bounds: Box, margin: number, origin: Point): Float32Array {
    const { minX, minZ, maxX, maxZ } = new Box().copyFrom(bounds).grow(margin);
    const corners = [minX, minZ, maxX, minZ, minX, maxZ, maxX, minZ, maxX, maxZ, minX, maxZ];
    const ground = new Float32Array(18);
    for (let corner = 0; corner < 6; corner++)
        ground.set([corners[2 * corner] - origin.x, -origin.y, corners[2 * corner + 1] - origin.z], 3 * corner);
    return ground;
}

/** The exact surface round some boxes in the world. It waits for ground that is generated or streamed. */
export async function groundAroundAsync(context: TerrainContext, boxes: Box[], origin: Point): Promise<Float32Array> {
    const pieces: Triangles[] = [];
    for (const area of chooseAreas(context, boxes)) {
        const triangles = await trianglesInAsync(context.ground.surface, area);
        context.lifetime.throwIfAborted();
        if (triangles) pieces.push(triangles);
    }
    const ground = new Float32Array(pieces.reduce((sum, piece) => sum + 3 * piece.indices.length, 0));
    let at = 0;
    for (const piece of pieces) {
        const start = trianglesToWorld(piece, context.shading.space);
        const shift = start.subtract(new Vector3(origin.x, origin.y, origin.z)).asArray();
        for (const vertex of piece.indices)
            for (let axis = 0; axis < 3; axis++) ground[at++] = piece.positions[3 * vertex + axis] + shift[axis];
    }
    return ground;
}

/** Returns boxes in the terrain's own space, of which no two touch. */
function chooseAreas({ ground, shading }: TerrainContext, boxes: Box[]): Box[] {
    const { patches, maxHoldRadius } = ground.surface;
    for (const reach of REACHES) {
        const areas = mergeAreas(boxes.map((box) => regionToLocal(new Box().copyFrom(box).grow(reach), shading.space)));
        if (areas.some((area) => radiusOf(area) > maxHoldRadius)) continue;
        if (areas.reduce((sum, area) => sum + patches.countTrianglesIn(area), 0) <= MAX_TRIANGLES) return areas;
    }
    throw new TerrainError("The mesh covers too much ground for one bake: bake its parts one at a time, or leave out terrain.");
}

function mergeAreas(areas: Box[]): Box[] {
    const merged: Box[] = [];
    for (const area of areas) {
        const findNeighbour = (): number => merged.findIndex((other) => other.touchesFromAbove(area));
        for (let index = findNeighbour(); index >= 0; index = findNeighbour()) area.include(merged.splice(index, 1)[0]);
        merged.push(area);
    }
    return merged;
}

async function trianglesInAsync(surface: ExactSurface, area: Box): Promise<Triangles | undefined> {
    const hold = surface.hold?.();
    try {
        hold?.moveTo((area.minX + area.maxX) / 2, (area.minZ + area.maxZ) / 2, radiusOf(area));
        await hold?.whenReadyAsync();
        return surface.patches.trianglesIn(area, true);
    } finally {
        hold?.release();
    }
}

function radiusOf(area: Box): number {
    return Math.hypot(area.maxX - area.minX, area.maxZ - area.minZ) / 2;
}
