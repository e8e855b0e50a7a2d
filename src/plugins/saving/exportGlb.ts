import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { COMPONENT, packGlb } from "../../core/formats/tiles/glb.js";
import { TerrainError } from "../../core/terrainError.js";
import { areaOfRegion, type Region } from "../../gameplay/regionMesh.js";
import type { TerrainContext } from "../../terrain/plugin.js";

const SOIL_PATCHES = 256;
const UINT32 = 5125;
const VERTICES = 34962;
const INDICES = 34963;

export async function exportGlbAsync({ node: terrain, shading, ground }: TerrainContext, region: Region): Promise<Uint8Array> {
    const area = areaOfRegion(region, ground.surface, shading.space);
    const { minX, minZ, maxX, maxZ } = region;
    const radius = Math.hypot(area.maxX - area.minX, area.maxZ - area.minZ) / 2;
    if (radius > ground.surface.maxHoldRadius)
        throw new TerrainError("The region is wider than this terrain can make exact at once: take it in parts.");
    // This uses a hold and not a focus, since a focus would also get colliders.
    const hold = ground.surface.hold?.();
    hold?.moveTo((area.minX + area.maxX) / 2, (area.minZ + area.maxZ) / 2, radius);
    let mesh: Mesh | undefined;
    try {
        await hold?.whenReadyAsync();
        mesh = terrain.createRegionMesh(region);
        // Finding a soil costs far more than the rest of the export, so neighbouring vertices share one answer.
        const patch = Math.max(maxX - minX, maxZ - minZ) / SOIL_PATCHES;
        const soils = new Map<string, number>();
        return toGlb(mesh, (x, y, z) => {
            const key = `${Math.round(x / patch)} ${Math.round(y / patch)} ${Math.round(z / patch)}`;
            const local = shading.space.pointToLocal({ x, y, z }, { x, y, z });
            if (!soils.has(key)) soils.set(key, ground.surface.soilAt(local.x, local.z, local.y));
            return shading.atlas._looks[soils.get(key)!].color;
        });
    } finally {
        hold?.release();
        mesh?.dispose();
    }
}

/**
 * Encodes a region's mesh as a GLB that Babylon imports at the same place. `colorAt` takes a world position, and gives sRGB
 * bytes.
 */
function toGlb(mesh: Mesh, colorAt: (x: number, y: number, z: number) => readonly number[]): Uint8Array {
    // Babylon's import into a left-handed scene negates x.
    const mirror = mesh.getScene().useRightHandedSystem ? 1 : -1;
    const [allPositions, allNormals] = [VertexBuffer.PositionKind, VertexBuffer.NormalKind].map((kind) =>
        mesh.getVerticesData(kind)!,
    );
    const used = new Map<number, number>();
    const indices = Uint32Array.from(mesh.getIndices()!, (vertex) => {
        if (!used.has(vertex)) used.set(vertex, used.size);
        return used.get(vertex)!;
    });
    if (mirror > 0) indices.reverse();
    const [positions, normals, colors] = [0, 1, 2].map(() => new Float32Array(3 * used.size));
    const min = [Infinity, Infinity, Infinity];
    const max = [-Infinity, -Infinity, -Infinity];
    const { x, y, z } = mesh.position;
    for (const [from, to] of used) {
        const color = colorAt(x + allPositions[3 * from], y + allPositions[3 * from + 1], z + allPositions[3 * from + 2]);
        const isFlat = Math.hypot(allNormals[3 * from], allNormals[3 * from + 1], allNormals[3 * from + 2]) < 0.5;
        for (let axis = 0, at = 3 * to; axis < 3; axis++, at++) {
            positions[at] = allPositions[3 * from + axis] * (axis === 0 ? mirror : 1);
            normals[at] = isFlat ? Number(axis === 1) : allNormals[3 * from + axis] * (axis === 0 ? mirror : 1);
            colors[at] = (color[axis] / 255) ** 2.2;
            min[axis] = Math.min(min[axis], positions[at]);
            max[axis] = Math.max(max[axis], positions[at]);
        }
    }
    const arrays = [positions, normals, colors, indices];
    const data = new Uint8Array(3 * positions.byteLength + indices.byteLength);
    arrays.forEach((values, index) => data.set(new Uint8Array(values.buffer), index * positions.byteLength));
    const vectors = { componentType: COMPONENT.float32, count: used.size, type: "VEC3" };
    const json = {
        asset: { version: "2.0", generator: "babylon-terrain-system" },
        scene: 0,
        scenes: [{ nodes: [0] }],
        nodes: [{ name: mesh.name, mesh: 0, translation: [mirror * x, y, z] }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1, COLOR_0: 2 }, indices: 3, material: 0 }] }],
        materials: [{ pbrMetallicRoughness: { metallicFactor: 0 } }],
        accessors: [
            { ...vectors, min, max },
            vectors,
            vectors,
            { componentType: UINT32, count: indices.length, type: "SCALAR" },
        ].map((accessor, bufferView) => ({ ...accessor, bufferView })),
        bufferViews: arrays.map(({ byteLength }, index) => ({
            buffer: 0,
            byteOffset: index * positions.byteLength,
            byteLength,
            target: index < 3 ? VERTICES : INDICES,
        })),
        buffers: [{ byteLength: data.length }],
    };
    return packGlb(json, data);
}
