import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Material } from "@babylonjs/core/Materials/material.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { Node } from "@babylonjs/core/node.js";
import type { FloatArray } from "@babylonjs/core/types.js";
import { isFromGltf } from "../babylon/meshData.js";
import { flipWinding, gather, renumber } from "../core/mesh/gather.js";
import type { MeshOrigin, Positions, RawMesh } from "../core/mesh/meshData.js";
import { chooseOrigin } from "../core/mesh/meshOrigin.js";
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { yieldAsync } from "../core/yieldAsync.js";
import { checkMeshSize } from "../core/mesh/meshSize.js";
import { Box } from "../core/box.js";
import { placesOf, type Place } from "./worldPlaces.js";

const AXES = [0, 1, 2];
const SLICE_MS = 4;
const VERTICES_PER_STEP = 1 << 14;

/**
 * Lists the meshes with vertices among some nodes and their descendants, each once. Their coarser levels of detail are left out.
 */
export function meshesUnder(given: Node | readonly Node[]): AbstractMesh[] {
    const nodes = [given].flat();
    const stray = nodes.findIndex((node) => !(node instanceof Node));
    if (stray >= 0) throw new TerrainError(`A MeshSource takes a mesh, or an array of meshes; got ${describe(nodes[stray])}.`);
    const gone = nodes.find((node) => node.isDisposed());
    if (gone) throw new TerrainError(`The mesh ${describe(gone.name)} has been disposed.`);
    const all = new Set(nodes.flatMap((node) => [node, ...node.getDescendants()]));
    for (const node of [...all])
        for (const { mesh } of (node as Mesh).getLODLevels?.() ?? []) if (mesh !== node) all.delete(mesh!);
    const meshes = [...all].filter((node) => node instanceof AbstractMesh && node.getTotalVertices() > 0) as AbstractMesh[];
    if (meshes.length === 0) throw noTriangles(nodes);
    return meshes;
}

function noTriangles(nodes: Node[]): TerrainError {
    const names = nodes.slice(0, 8).map(({ name }) => describe(name));
    return new TerrainError(
        names.length > 0
            ? `There are no triangles in ${names.join(", ")}.`
            : "A MeshSource was given no meshes, so it has no triangles.",
    );
}

/**
 * Copies each instance of each submesh into world space, in slices of a few milliseconds. Copies may share arrays. If they are
 * far from zero, their positions are measured from `origin`.
 */
export async function copyMeshesAsync(
    meshes: AbstractMesh[],
    signal: AbortSignal,
): Promise<{ copies: RawMesh[]; origin?: MeshOrigin }> {
    // Transforms are read at once, before anything can move.
    const placed = meshes.map((mesh) => ({ mesh, places: placesOf(mesh) }));
    // Check the size first, since instances can add up to far more than memory holds.
    checkMeshSize(meshes, (mesh, index) => (mesh.getTotalIndices() || mesh.getTotalVertices()) * placed[index].places.length);
    const copies: RawMesh[] = [];
    // Vertices are read at once too, since the caller may change them between two tasks.
    const sourceOf = (mesh: AbstractMesh): Mesh => (mesh as InstancedMesh).sourceMesh ?? (mesh as Mesh);
    const piecesBySource = new Map([...new Set(meshes.map(sourceOf))].map((source) => [source, piecesOf(source)]));
    const pieced = placed.map((each) => ({ ...each, pieces: piecesBySource.get(sourceOf(each.mesh))! }));
    const origin = chooseOrigin(worldBoundsOf(pieced));
    for (const { places } of origin ? placed : [])
        for (const place of places) for (const axis of AXES) place[12 + axis] -= origin![axis];
    let sliceStart = performance.now();
    for (const { mesh, places, pieces } of pieced) {
        for (const local of pieces) {
            const count = local.positions.length / 3;
            let mirrored: Uint32Array | undefined;
            for (const place of places) {
                const isMirrored = Matrix.FromArray(place).determinant() < 0;
                if (isMirrored) mirrored ??= flippedCopyOf(local.indices);
                const copy = {
                    ...local,
                    name: mesh.name,
                    positions: new Float32Array(3 * count),
                    normals: local.normals && new Float32Array(3 * count),
                    indices: isMirrored ? mirrored! : local.indices,
                };
                for (let first = 0; first < count; first += VERTICES_PER_STEP) {
                    transform(local, copy, place, first, Math.min(first + VERTICES_PER_STEP, count));
                    if (performance.now() - sliceStart < SLICE_MS) continue;
                    await yieldAsync();
                    signal.throwIfAborted();
                    sliceStart = performance.now();
                }
                copies.push(copy);
            }
        }
    }
    if (copies.length === 0) throw noTriangles(meshes);
    return { copies, origin };
}

type Vertices = Pick<Piece, "positions" | "normals" | "colors" | "uvs">;
/** A mesh's one-sided or double-sided triangles, in the mesh's own space. */
type Piece = Omit<RawMesh, "name" | "positions"> & { positions: Positions };

/** A box round all the copies that will be made. */
function worldBoundsOf(placed: { pieces: Piece[]; places: Place[] }[]): Box {
    const bounds = new Box();
    const spans = new Map<Piece, { middle: number[]; half: number[] }>();
    for (const { pieces, places } of placed) {
        for (const piece of pieces) {
            if (!spans.has(piece)) spans.set(piece, spanOf(piece.positions));
            const { middle, half } = spans.get(piece)!;
            for (const m of places) {
                const [x, y, z] = AXES.map((axis) =>
                    AXES.reduce((sum, from) => sum + middle[from] * m[4 * from + axis], m[12 + axis]),
                );
                const [dx, dy, dz] = AXES.map((axis) =>
                    AXES.reduce((sum, from) => sum + half[from] * Math.abs(m[4 * from + axis]), 0),
                );
                bounds.include(new Box(x - dx, y - dy, z - dz, x + dx, y + dy, z + dz));
            }
        }
    }
    return bounds;
}

export function spanOf(positions: Positions): { middle: number[]; half: number[] } {
    const least = [Infinity, Infinity, Infinity];
    const greatest = [-Infinity, -Infinity, -Infinity];
    for (let at = 0; at < positions.length; at++) {
        least[at % 3] = Math.min(least[at % 3], positions[at]);
        greatest[at % 3] = Math.max(greatest[at % 3], positions[at]);
    }
    return {
        middle: AXES.map((axis) => (least[axis] + greatest[axis]) / 2),
        half: AXES.map((axis) => (greatest[axis] - least[axis]) / 2),
    };
}

function piecesOf(mesh: Mesh): Piece[] {
    return trianglesOf(mesh).map(([indices, isDoubleSided]) => ({ ...readVertices(mesh, indices), indices, isDoubleSided }));
}

/**
 * Whether some vertices are unused, as when meshes share a buffer. A faulty mesh is not trimmed, so that its error message gives
 * the user's own vertex numbers.
 */
function hasUnusedVertices(indices: Uint32Array, positions: Positions): boolean {
    const isUsed = new Uint8Array(positions.length / 3);
    for (let at = 0; at < indices.length; at++) {
        const first = 3 * indices[at];
        if (!Number.isFinite(positions[first] + positions[first + 1] + positions[first + 2])) return false;
        isUsed[indices[at]] = 1;
    }
    return isUsed.includes(0);
}

/** Reads an attribute as the mesh is drawn now, with its morph targets and its skeleton's pose. */
export function readPosed(mesh: Mesh, kind: string): FloatArray | null {
    // A buffer of the same kind may hold a value for each instance.
    const stored = mesh.getVerticesData(kind, false, false, true);
    if (!stored || !(mesh.skeleton || mesh.morphTargetManager)) return stored;
    // Bones that are not applied in a shader have been applied to the buffer.
    const needsBones = mesh.computeBonesUsingShaders;
    mesh.skeleton?.prepare(true);
    if (kind === VertexBuffer.PositionKind) return mesh.getPositionData(needsBones, true, stored);
    return kind === VertexBuffer.NormalKind ? mesh.getNormalsData(needsBones, true) : stored;
}

/** Positions that were given as doubles stay doubles. Babylon keeps such an array as it is, but would read a Float64Array as floats. */
export function readPositions(mesh: Mesh): Positions | undefined {
    const given: unknown = mesh.getVertexBuffer(VertexBuffer.PositionKind)?.getData();
    if (given instanceof Float64Array && mesh.getVertexBuffer(VertexBuffer.PositionKind)!.getSize() === 3) return given;
    const values = readPosed(mesh, VertexBuffer.PositionKind) ?? undefined;
    return Array.isArray(values) ? Float64Array.from(values) : values;
}

/** Reads the vertices that the indices use. */
function readVertices(mesh: Mesh, indices: Uint32Array): Vertices {
    const total = mesh.getTotalVertices();
    const readAll = (kind: string): Float32Array | undefined => {
        const values = readPosed(mesh, kind);
        return values ? (ArrayBuffer.isView(values) ? values : Float32Array.from(values)) : undefined;
    };
    const all = readPositions(mesh);
    if (!all) throw new TerrainError(`The mesh ${describe(mesh.name)} has no positions that can be read.`);
    const used = hasUnusedVertices(indices, all) ? renumber(indices, Math.floor(all.length / 3)) : undefined;
    const count = used?.length ?? total;
    const read = (kind: string): Float32Array | undefined => {
        const values = readAll(kind);
        return values && used ? gather(values, Math.floor(values.length / total), used) : values;
    };
    const positions = used ? gather(all, (3 * all.BYTES_PER_ELEMENT) / 4, used) : all.slice();
    const stored = mesh.useVertexColors ? read(VertexBuffer.ColorKind) : undefined;
    const colors = stored && new Uint8ClampedArray(4 * count).fill(255);
    for (let at = 0, size = stored ? Math.floor(stored.length / count) : 0; at < size * count; at++) {
        colors![4 * Math.floor(at / size) + (at % size)] = 255 * stored![at];
    }
    // Babylon's own meshes have v = 0 at the bottom of an image, and those from glTF at the top.
    const isTopDown = isFromGltf(mesh);
    const uvs = read(VertexBuffer.UVKind)?.map((value, at) => (at % 2 === 1 && !isTopDown ? 1 - value : value));
    return { positions, normals: read(VertexBuffer.NormalKind)?.slice(), colors: colors && new Uint8Array(colors.buffer), uvs };
}

const normalMatrix = new Matrix();

function transform(from: Vertices, to: Vertices, place: Place, first: number, end: number): void {
    const apply = (source: Positions, result: Positions, m: ArrayLike<number>, w: number): void => {
        for (let at = 3 * first; at < 3 * end; at += 3) {
            for (let axis = 0; axis < 3; axis++) {
                result[at + axis] =
                    source[at] * m[axis] + source[at + 1] * m[4 + axis] + source[at + 2] * m[8 + axis] + w * m[12 + axis];
            }
        }
    };
    apply(from.positions, to.positions, place, 1);
    if (!from.normals) return;
    Matrix.FromArrayToRef(place, 0, normalMatrix).invert().transposeToRef(normalMatrix);
    apply(from.normals, to.normals!, normalMatrix.m, 0);
}

/** The triangles that are seen from one side and those seen from both, wound so that they face as Babylon draws them. */
export function trianglesOf(mesh: Mesh): [Uint32Array, boolean][] {
    const stored = mesh.isUnIndexed ? null : mesh.getIndices();
    const groups: [number[], number[]] = [[], []];
    for (const subMesh of mesh.subMeshes ?? []) {
        const material = mesh.material ? subMesh.getMaterial() : null;
        const group = groups[Number(material?.backFaceCulling === false)];
        const isClockwise = (material?.sideOrientation ?? mesh.sideOrientation) === Material.ClockWiseSideOrientation;
        const flips = [isClockwise, mesh.getScene().useRightHandedSystem, material?.cullBackFaces === false];
        const [start, count] = stored?.length
            ? [subMesh.indexStart, subMesh.indexCount]
            : [subMesh.verticesStart, subMesh.verticesCount];
        const isReversed = flips.filter(Boolean).length % 2 === 1;
        forEachTriangle(fillModeOf(mesh, subMesh), count, (a, b, c) => {
            const [second, third] = isReversed ? [c, b] : [b, c];
            if (stored?.length) group.push(stored[start + a], stored[start + second], stored[start + third]);
            else group.push(start + a, start + second, start + third);
        });
    }
    return groups.flatMap((group, side): [Uint32Array, boolean][] =>
        group.length > 0 ? [[Uint32Array.from(group), side === 1]] : [],
    );
}

function flippedCopyOf(indices: Uint32Array): Uint32Array {
    const copy = indices.slice();
    flipWinding(copy);
    return copy;
}

function fillModeOf(mesh: Mesh, subMesh: SubMesh): number {
    if (mesh.getClassName() === "LinesMesh") return Material.LineListDrawMode;
    return mesh.overrideRenderingFillMode ?? (mesh.material && subMesh.getMaterial()?.fillMode) ?? Material.TriangleFillMode;
}

/** Calls `visit` for each triangle of a draw mode. Points and lines have none. */
function forEachTriangle(mode: number, count: number, visit: (a: number, b: number, c: number) => void): void {
    if (mode === Material.TriangleStripDrawMode)
        for (let at = 0; at + 2 < count; at++) visit(at, at + 1 + (at & 1), at + 2 - (at & 1));
    else if (mode === Material.TriangleFanDrawMode) for (let at = 1; at + 1 < count; at++) visit(0, at, at + 1);
    else if (mode <= Material.PointFillMode) for (let at = 0; at + 2 < count; at += 3) visit(at, at + 1, at + 2);
}
