import { TerrainError } from "../../terrainError.js";
import { VERTEX_FLAG, type RawMesh } from "../meshData.js";

/** All primitives in one set of arrays, not yet welded. */
export interface Soup {
    positions: Float32Array;
    /** Unit vectors, or zero where there is none. */
    normals: Float32Array;
    /** `VERTEX_FLAG.doubleSided`, or 0. */
    flags: Uint8Array;
    colors?: Uint8Array;
    uvs?: Float32Array;
    indices: Uint32Array;
}

function check({ name, positions, indices, normals, colors, uvs }: RawMesh, needsUvs: boolean): void {
    const refuse = (fault: string): never => {
        throw new TerrainError(`The mesh "${name}" ${fault}.`);
    };
    const count = positions.length / 3;
    if (indices.length === 0 || count === 0) refuse("has no triangles");
    if (indices.length % 3) refuse(`has ${indices.length} indices, which is not a multiple of 3`);
    if (count % 1) refuse(`has ${positions.length} coordinates, which is not a multiple of 3`);
    if (needsUvs && !uvs) refuse("has no UVs, and a tile map needs them");
    if (normals && normals.length !== count * 3) refuse(`has ${normals.length / 3} normals for ${count} vertices`);
    if (colors && colors.length !== count * 4) refuse(`has ${colors.length / 4} colours for ${count} vertices`);
    if (needsUvs && uvs!.length !== count * 2) refuse(`has ${uvs!.length / 2} UVs for ${count} vertices`);
    for (let at = 0; at < positions.length; at++)
        if (!Number.isFinite(positions[at])) refuse(`has a non-finite position at vertex ${Math.floor(at / 3)}`);
    for (let at = 0; at < indices.length; at++)
        if (indices[at] >= count) refuse(`has the index ${indices[at]}, but only ${count} vertices`);
}

/** Checks the meshes and joins them. Beside a mesh with colours, one without is white. */
export function joinMeshes(meshes: RawMesh[], needsUvs: boolean): Soup {
    for (const mesh of meshes) check(mesh, needsUvs);
    const count = meshes.reduce((sum, mesh) => sum + mesh.positions.length / 3, 0);
    const soup: Soup = {
        positions: new Float32Array(count * 3),
        normals: new Float32Array(count * 3),
        flags: new Uint8Array(count),
        colors: !needsUvs && meshes.some((mesh) => mesh.colors) ? new Uint8Array(count * 4).fill(255) : undefined,
        uvs: needsUvs ? new Float32Array(count * 2) : undefined,
        indices: new Uint32Array(meshes.reduce((sum, mesh) => sum + mesh.indices.length, 0)),
    };
    let first = 0;
    let corner = 0;
    for (const { positions, indices, normals, colors, uvs, isDoubleSided } of meshes) {
        const end = first + positions.length / 3;
        soup.positions.set(positions, first * 3);
        if (isDoubleSided) soup.flags.fill(VERTEX_FLAG.doubleSided, first, end);
        if (colors) soup.colors?.set(colors, first * 4);
        if (uvs) soup.uvs?.set(uvs, first * 2);
        for (let at = 0; normals && at < normals.length; at += 3)
            setUnit(soup.normals, first * 3 + at, normals[at], normals[at + 1], normals[at + 2]);
        for (let at = 0; at < indices.length; at++) soup.indices[corner++] = first + indices[at];
        first = end;
    }
    return soup;
}

/** Writes a normalised vector and returns its original length. If it has no direction, writes zeros and returns 0. */
export function setUnit(target: Float32Array | Float64Array, at: number, x: number, y: number, z: number): number {
    const length = Math.sqrt(x * x + y * y + z * z);
    if (!(length > 0 && length < Infinity)) {
        target.fill(0, at, at + 3);
        return 0;
    }
    target[at] = x / length;
    target[at + 1] = y / length;
    target[at + 2] = z / length;
    return length;
}

/** Writes the unit normal of a triangle, given by its vertices, and returns twice its area. */
export function faceNormal(
    positions: Float32Array | Float64Array,
    a: number,
    b: number,
    c: number,
    normal: Float64Array,
): number {
    const ux = positions[c * 3] - positions[a * 3];
    const uy = positions[c * 3 + 1] - positions[a * 3 + 1];
    const uz = positions[c * 3 + 2] - positions[a * 3 + 2];
    const vx = positions[b * 3] - positions[a * 3];
    const vy = positions[b * 3 + 1] - positions[a * 3 + 1];
    const vz = positions[b * 3 + 2] - positions[a * 3 + 2];
    return setUnit(normal, 0, uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx);
}

export function squaredLength(positions: Float32Array | Float64Array, a: number, b: number): number {
    const x = positions[a * 3] - positions[b * 3];
    const y = positions[a * 3 + 1] - positions[b * 3 + 1];
    const z = positions[a * 3 + 2] - positions[b * 3 + 2];
    return x * x + y * y + z * z;
}

export function hasNormal(normals: Float32Array, vertex: number): boolean {
    return normals[vertex * 3] !== 0 || normals[vertex * 3 + 1] !== 0 || normals[vertex * 3 + 2] !== 0;
}
