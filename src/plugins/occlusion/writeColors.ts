import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";

/** Vertex colours dim the sun as well as the sky, so even a closed corner keeps this share of its colour. */
const DARKEST = 0.2;

/** The colours before and after each geometry's last bake, with four numbers for each vertex. */
const bakes = new WeakMap<Geometry, { before: Float32Array; after: Float32Array }>();

/** Multiplies a mesh's own colours by the light at each vertex, and returns the new colours. Its clones keep theirs. */
export function darken(mesh: Mesh, light: Float32Array): Float32Array {
    const before = readUnbakedColors(mesh);
    const after = before.map((value, at) => (at % 4 === 3 ? value : value * (1 - (1 - DARKEST) * (1 - light[at >> 2]))));
    if (mesh.geometry!.meshes.length > 1) mesh.makeGeometryUnique();
    setColors(mesh, after.slice());
    bakes.set(mesh.geometry!, { before, after });
    return after;
}

export function setColors(mesh: Mesh, colors: Float32Array): void {
    mesh.setVerticesData(VertexBuffer.ColorKind, colors, mesh.isVertexBufferUpdatable(VertexBuffer.ColorKind), 4);
    // Without this, a frozen material would keep the shader that reads no colours.
    mesh.resetDrawCache();
}

/** A colour that is still as the last bake left it goes back to what it was. One that the user has changed since is kept. */
function readUnbakedColors(mesh: Mesh): Float32Array {
    const count = mesh.getTotalVertices();
    const colors = new Float32Array(4 * count).fill(1);
    // The last argument skips the colours of instances, which have the same name.
    const stored = mesh.getVerticesData(VertexBuffer.ColorKind, false, false, true);
    if (!stored) return colors;
    const size = mesh.geometry!.getVertexBuffer(VertexBuffer.ColorKind)!.getSize();
    const last = lastBakeOf(mesh);
    for (let vertex = 0; vertex < count; vertex++) {
        const at = 4 * vertex;
        for (let channel = 0; channel < size; channel++) colors[at + channel] = stored[size * vertex + channel] ?? 1;
        const isAsBaked = [0, 1, 2].every((channel) => colors[at + channel] === last?.after[at + channel]);
        if (isAsBaked) colors.set(last!.before.subarray(at, at + 3), at);
    }
    return colors;
}

/** A clone may have copied its baked colours from the mesh that it was made from. */
function lastBakeOf(mesh: Mesh | null): ReturnType<typeof bakes.get> {
    return mesh?.geometry ? (bakes.get(mesh.geometry) ?? lastBakeOf(mesh.source)) : undefined;
}
