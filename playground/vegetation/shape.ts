import type { Material } from "@babylonjs/core/Materials/material.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";

/** A number between two others, from a repeatable stream. */
export type Between = (from: number, to: number) => number;

export function randomFrom(seed: number): Between {
    let state = seed * 7919;
    return (from, to) => {
        state = (state * 48271) % 2147483647;
        return from + ((to - from) * state) / 2147483647;
    };
}

/** The unit vector at an angle round the vertical, raised by `rise` radians. */
export function heading(angle: number, rise = 0): Vector3 {
    return new Vector3(Math.cos(angle) * Math.cos(rise), Math.sin(rise), Math.sin(angle) * Math.cos(rise));
}

export interface Vertex {
    position: Vector3;
    normal: Vector3;
    color: number[];
    uv?: number[];
}

/** Each face is a convex polygon. */
export function meshOf(faces: Vertex[][], material: Material): Mesh {
    const vertices = faces.flat();
    const indices: number[] = [];
    let first = 0;
    for (const { length } of faces) {
        for (let corner = 2; corner < length; corner++) indices.push(first, first + corner - 1, first + corner);
        first += length;
    }
    const mesh = Object.assign(new Mesh(material.name, material.getScene()), { material });
    Object.assign(new VertexData(), {
        indices,
        positions: vertices.flatMap(({ position }) => position.asArray()),
        normals: vertices.flatMap(({ normal }) => normal.normalizeToNew().asArray()),
        colors: vertices.flatMap(({ color }) => [...color, 1]),
        uvs: vertices.flatMap(({ uv = [0, 0] }) => uv),
    }).applyToMesh(mesh);
    return mesh;
}
