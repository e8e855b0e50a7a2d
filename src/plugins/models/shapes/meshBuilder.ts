import type { Vector } from "./vector.js";

/** One level of a model, under the names that Babylon's `VertexData` has. */
export interface MeshArrays {
    positions: Float32Array;
    normals: Float32Array;
    uvs: Float32Array;
    /** RGBA, which multiplies the texture. */
    colors: Float32Array;
    indices: Uint16Array;
}

export interface Vertex {
    position: Vector;
    normal: Vector;
    uv: readonly [u: number, v: number];
    color: Vector;
}

export class MeshBuilder {
    private readonly _vertices: Vertex[] = [];
    private readonly _indices: number[] = [];

    /** Returns the vertex's index. */
    public addVertex(vertex: Vertex): number {
        return this._vertices.push(vertex) - 1;
    }

    /** The cross product of the sides from `a` to `b` and from `a` to `c` points outwards. Babylon wants the other order. */
    public addTriangle(a: number, b: number, c: number): void {
        this._indices.push(a, c, b);
    }

    public addQuad(a: number, b: number, c: number, d: number): void {
        this.addTriangle(a, b, c);
        this.addTriangle(a, c, d);
    }

    public finish(): MeshArrays {
        const count = this._vertices.length;
        const positions = new Float32Array(3 * count);
        const normals = new Float32Array(3 * count);
        const uvs = new Float32Array(2 * count);
        const colors = new Float32Array(4 * count).fill(1);
        this._vertices.forEach(({ position, normal, uv, color }, index) => {
            positions.set(position, 3 * index);
            normals.set(normal, 3 * index);
            uvs.set(uv, 2 * index);
            colors.set(color, 4 * index);
        });
        return { positions, normals, uvs, colors, indices: new Uint16Array(this._indices) };
    }
}
