import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";

/** Gives all of a mesh's vertices one colour, so that the parts of many buildings can be merged under one material. */
export function paint(mesh: Mesh, color: string): Mesh {
    const rgba = Color3.FromHexString(color).toColor4().asArray();
    mesh.setVerticesData(VertexBuffer.ColorKind, Array.from({ length: mesh.getTotalVertices() }, () => rgba).flat());
    return mesh;
}
