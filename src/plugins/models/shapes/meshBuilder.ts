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
        const vertices = this._vertices;
        return {
            positions: new Float32Array(vertices.flatMap(({ position }) => position)),
            normals: new Float32Array(vertices.flatMap(({ normal }) => normal)),
            uvs: new Float32Array(vertices.flatMap(({ uv }) => uv)),
            colors: new Float32Array(vertices.flatMap(({ color }) => [...color, 1])),
            indices: new Uint16Array(this._indices),
        };
    }
}
