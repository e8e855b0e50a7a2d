import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { FULL_SCALE, piecesOf, VERTEX_SIZE } from "../../src/core/tree/chunkData.js";
import { TerrainSystem, VoxelSource } from "../../src/index.js";

export const [STONE, TURF, GOLD] = [1, 2, 3];
export const flat = (_x, y) => (y < -1 ? 1 : y < 0 ? 2 : 0);

/** A small world with three kinds of block, whose ground is at y = 0 unless a generator is given. */
export async function createWorld(scene, sourceOptions: any = {}, options = {}) {
    const source = new VoxelSource({
        generate: flat,
        blocks: [{ soil: "rock" }, { top: "grass", side: "dirt", bottom: "clay" }, { soil: "gold" }],
        chunkSize: 16,
        viewDistance: 64,
        minY: -16,
        maxY: 32,
        ...sourceOptions,
    });
    const soils = ["rock", "grass", "dirt", "clay", "gold"].map((name) => ({ name, albedo: Color3.Gray() }));
    const terrain = await TerrainSystem.CreateAsync("world", { source, soils, soilTextureSize: 32, ...options }, scene);
    const focusOn = async (x, z, radius = 20) => {
        const focus = terrain.addFocus(new Vector3(x, 0, z), radius);
        await focus.whenReadyAsync();
        return focus;
    };
    return { source, terrain, focusOn };
}

/** Corners are x, y, z and the vertex's fourth number. Group 0 is the surface, and 1 to 6 are the borders. */
export function trianglesOf(pieces, cells, groups = [0], origin = [0, 0, 0], cell = 1) {
    return pieces.flatMap(({ vertices, indices, borderStarts }) => {
        const cornerAt = (at) => {
            const vertex = [...vertices.subarray(indices[at] * VERTEX_SIZE, (indices[at] + 1) * VERTEX_SIZE)];
            return vertex.map((value, axis) =>
                axis < 3 ? origin[axis] + cell * Math.round((value * cells) / FULL_SCALE) : value,
            );
        };
        return groups.flatMap((group) => {
            const start = borderStarts[group - 1] ?? 0;
            return Array.from({ length: (borderStarts[group] - start) / 3 }, (_, index) =>
                [0, 1, 2].map((corner) => cornerAt(start + 3 * index + corner)),
            );
        });
    });
}

/** In blocks of the terrain's space. */
export const trianglesOfChunk = (data, groups = [0]) =>
    trianglesOf(piecesOf(data), data.cells, groups, data.origin, data.span[0] / data.cells);

/** The meshes that cover the ground now. */
export const shownMeshes = (terrain) => terrain.getChildMeshes().filter((mesh) => mesh.chunkShading && mesh.isEnabled());

export const shownChunks = (terrain) => [...new Set<any>(shownMeshes(terrain).map((mesh) => mesh.chunkShading.data))];

/** The weights of a triangle's corners at a point, seen along the third axis; undefined if the point is outside it. */
export function weightsAt(triangle, [u, v], [across, up]) {
    const areas = triangle.map((_, corner) => {
        const [a, b] = [triangle[(corner + 1) % 3], triangle[(corner + 2) % 3]];
        return (a[u] - across) * (b[v] - up) - (a[v] - up) * (b[u] - across);
    });
    const weights = areas.map((area) => area / (areas[0] + areas[1] + areas[2]));
    return weights.every((weight) => weight > 0 && weight < 1) ? weights : undefined;
}

/** The topmost face that is drawn over a column of blocks. */
export function drawnTop(terrain, x, z) {
    const isOver = ({ origin, span }) => x >= origin[0] && x < origin[0] + span[0] && z >= origin[2] && z < origin[2] + span[2];
    const faces = shownChunks(terrain)
        .filter(isOver)
        .flatMap((data) =>
            trianglesOfChunk(data)
                .filter((triangle) => weightsAt(triangle, [0, 2], [x + 0.3719, z + 0.2137]))
                .map(([[, y, , look]]) => ({ y, id: look & 255, cell: data.span[0] / data.cells })),
        );
    return faces.sort((a, b) => b.y - a.y)[0];
}
