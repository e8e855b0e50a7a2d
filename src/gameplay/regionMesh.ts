import { BoundingBox } from "@babylonjs/core/Culling/boundingBox.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ExactSurface, Triangles } from "../core/exactSurface.js";
import { gather, renumber } from "../core/mesh/gather.js";
import { checkOptionNames } from "../core/optionNames.js";
import { TerrainError } from "../core/terrainError.js";
import { Box } from "../core/box.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";

/** The number of triangles in 2048 × 2048 cells of a heightmap. */
const MAX_TRIANGLES = 2 * 2048 * 2048;

/** A rectangle of the world, seen from above. */
export interface Region {
    minX: number;
    minZ: number;
    maxX: number;
    maxZ: number;
}

/** The bounding box, in the terrain's own space, of a box in the world. */
export function boxToLocal(worldMin: Vector3, worldMax: Vector3, space: TerrainSpace): Box {
    space.refresh();
    const { minimumWorld: min, maximumWorld: max } = new BoundingBox(worldMin, worldMax, space.toLocal);
    return new Box(min.x, min.y, min.z, max.x, max.y, max.z);
}

/** The bounding box, in the terrain's own space, of a region. It is unbounded in y. */
export function regionToLocal({ minX, minZ, maxX, maxZ }: Region, space: TerrainSpace): Box {
    space.refreshUpright();
    const box = boxToLocal(new Vector3(minX, 0, minZ), new Vector3(maxX, 0, maxZ), space);
    return new Box(box.minX, -Infinity, box.minZ, box.maxX, Infinity, box.maxZ);
}

/** Rotates and scales the positions in place, and returns the world point that they are relative to. */
export function trianglesToWorld({ x, z, positions }: Triangles, { toWorld }: TerrainSpace): Vector3 {
    const position = new Vector3();
    for (let at = 0; at < positions.length; at += 3) {
        Vector3.TransformNormalFromFloatsToRef(positions[at], positions[at + 1], positions[at + 2], toWorld, position);
        position.toArray(positions, at);
    }
    return Vector3.TransformCoordinatesFromFloatsToRef(x, 0, z, toWorld, position);
}

export function checkRegion(region: Region): Region {
    checkOptionNames("A region", region, ["minX", "minZ", "maxX", "maxZ"]);
    const { minX, minZ, maxX, maxZ } = region;
    if (Number.isFinite(minX + minZ + maxX + maxZ) && minX < maxX && minZ < maxZ) return region;
    throw new TerrainError("A region needs finite minX, minZ, maxX and maxZ, each least below its greatest.");
}

/** The box, in the terrain's space, that must be exact for a region's mesh. It throws if the box has too many triangles. */
export function areaOfRegion(region: Region, surface: ExactSurface, space: TerrainSpace): Box {
    const area = regionToLocal(checkRegion(region), space);
    const count = surface.patches.countTrianglesIn(area);
    if (count > MAX_TRIANGLES)
        throw new TerrainError(`The region has ${count} triangles, and the limit is ${MAX_TRIANGLES}: take it in parts.`);
    return area;
}

/**
 * Keeps the triangles whose bounds overlap a region, and drops unused vertices. Positions are relative to the world point
 * `origin`.
 */
function keepIn(
    { minX, minZ, maxX, maxZ }: Region,
    { positions, indices }: Triangles,
    origin: Vector3,
): Pick<Triangles, "positions" | "indices"> {
    const reaches = (at: number, axis: number, min: number, max: number): boolean => {
        const a = positions[3 * indices[at] + axis];
        const b = positions[3 * indices[at + 1] + axis];
        const c = positions[3 * indices[at + 2] + axis];
        return Math.max(a, b, c) > min && Math.min(a, b, c) < max;
    };
    const kept: number[] = [];
    for (let at = 0; at < indices.length; at += 3) {
        if (reaches(at, 0, minX - origin.x, maxX - origin.x) && reaches(at, 2, minZ - origin.z, maxZ - origin.z))
            kept.push(indices[at], indices[at + 1], indices[at + 2]);
    }
    return { positions: gather(positions, 3, renumber(kept, positions.length / 3)), indices: kept };
}

export function createRegionMesh(name: string, region: Region, surface: ExactSurface, space: TerrainSpace, scene: Scene): Mesh {
    const area = areaOfRegion(region, surface, space);
    const triangles = surface.patches.trianglesIn(area, false);
    if (!triangles)
        throw new TerrainError("Part of the region is not exact yet: add a focus over it, and await its whenReadyAsync().");
    const origin = trianglesToWorld(triangles, space);
    // On a rotated terrain the box is much larger than the region, so the extra triangles are dropped.
    const { positions, indices } = space.toWorld.m[2] === 0 ? triangles : keepIn(region, triangles, origin);
    if (indices.length === 0) throw new TerrainError("There is no ground in the region.");

    const mesh = new Mesh(name, scene);
    mesh.position = origin;
    const normals = new Float32Array(positions.length);
    VertexData.ComputeNormals(positions, indices, normals);
    Object.assign(new VertexData(), { positions, indices, normals }).applyToMesh(mesh);
    mesh.computeWorldMatrix(true);
    return mesh;
}
