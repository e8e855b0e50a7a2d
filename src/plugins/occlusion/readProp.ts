import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Node } from "@babylonjs/core/node.js";
import { Box } from "../../core/box.js";
import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { meshesUnder, readPosed, readPositions, spanOf, trianglesOf } from "../../sources/copyMeshes.js";
import { placesOf, type Place } from "../../sources/worldPlaces.js";
import type { PropShape } from "./occlusionJob.js";

const MAX_TRIANGLES = 1_000_000;
/** Thin instances share one set of colours, so this many of them are enough for the mean. */
const MOST_THIN_INSTANCES = 16;
/** Textures are not read, so a see-through material is taken to pass this share of the light. */
const SEE_THROUGH = 0.6;

/** Copies the shapes of some nodes and their descendants, with their places in the world. An instance is a place of its source. */
export function readProp(nodes: TransformNode[]): Map<Mesh, PropShape> {
    const all = meshesUnder(nodes);
    const shown = all.filter((mesh) => mesh.isVisible && isEnabledWithin(mesh, nodes));
    const placesBySource = new Map<Mesh, Place[]>();
    let triangles = 0;
    // Hidden parts, such as collision hulls, cast no shade. But a model may be hidden as a whole.
    for (const mesh of shown.length > 0 ? shown : all) {
        const places = samplePlaces(mesh);
        if (!places.flat().every(Number.isFinite)) refuse(mesh, "has a transform that is not finite");
        const source = (mesh as InstancedMesh).sourceMesh ?? (mesh as Mesh);
        if (!placesBySource.has(source)) placesBySource.set(source, []);
        placesBySource.get(source)!.push(...places);
        triangles += (places.length * (mesh.getTotalIndices() || mesh.getTotalVertices())) / 3;
    }
    if (triangles > MAX_TRIANGLES)
        refuse(nodes[0], `has ${Math.floor(triangles)} triangles, and the limit for baking occlusion is ${MAX_TRIANGLES}`);
    const shapes = new Map<Mesh, PropShape>();
    for (const [source, places] of placesBySource) {
        const shape = readShape(source, places);
        if (shape.groups.length > 0) shapes.set(source, shape);
    }
    if (shapes.size === 0) refuse(nodes[0], "has no triangles");
    return shapes;
}

/** Returns a box in the world round each copy of a shape. */
export function boxesOf({ positions, places }: PropShape): Box[] {
    const { middle, half } = spanOf(positions);
    return places.map((m) => {
        const [x, y, z] = middle.map((_, axis) =>
            middle.reduce((sum, part, from) => sum + part * m[4 * from + axis], m[12 + axis]),
        );
        const [dx, dy, dz] = half.map((_, axis) =>
            half.reduce((sum, part, from) => sum + part * Math.abs(m[4 * from + axis]), 0),
        );
        return new Box(x - dx, y - dy, z - dz, x + dx, y + dy, z + dz);
    });
}

/** The given nodes themselves may be disabled, as a scattered model is. */
function isEnabledWithin(node: Node, roots: Node[]): boolean {
    return roots.includes(node) || (node.isEnabled(false) && isEnabledWithin(node.parent!, roots));
}

function samplePlaces(mesh: AbstractMesh): Place[] {
    const places = placesOf(mesh);
    const stride = Math.ceil(places.length / MOST_THIN_INSTANCES);
    return places.filter((_, index) => index % stride === 0);
}

function readShape(mesh: Mesh, places: Place[]): PropShape {
    const count = mesh.getTotalVertices();
    const positions = readPositions(mesh)?.slice(0, 3 * count);
    if (!positions) refuse(mesh, "has no positions that can be read");
    const broken = positions.findIndex((value) => !Number.isFinite(value));
    if (broken >= 0) refuse(mesh, `has a non-finite position at vertex ${Math.floor(broken / 3)}`);
    const groups = trianglesOf(mesh).map(([indices, isDoubleSided]) => ({ indices, isDoubleSided }));
    for (const { indices } of groups) {
        const stray = indices.find((index) => index >= count);
        if (stray !== undefined) refuse(mesh, `has the index ${stray}, but only ${count} vertices`);
    }
    const normals = readPosed(mesh, VertexBuffer.NormalKind);
    const transmittance = isSeeThrough(mesh) ? SEE_THROUGH : 0;
    return { positions, normals: normals ? Float32Array.from(normals) : undefined, groups, transmittance, places };
}

function isSeeThrough(mesh: Mesh): boolean {
    const materials = mesh.material ? (mesh.subMeshes ?? []).map((subMesh) => subMesh.getMaterial()) : [];
    return materials.some((material) => material?.needAlphaTestingForMesh(mesh) || material?.needAlphaBlendingForMesh(mesh));
}

function refuse(node: Node, fault: string): never {
    throw new TerrainError(`The mesh ${describe(node.name)} ${fault}.`);
}
