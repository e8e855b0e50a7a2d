import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { GetFloatData } from "@babylonjs/core/Buffers/bufferUtils.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { FloatArray } from "@babylonjs/core/types.js";
import { VERTEX_SIZE, type ChunkPiece } from "../core/tree/chunkData.js";

/**
 * A chunk's positions. Direct3D 11 has no format of three 16-bit numbers, and a browser there would convert each buffer and keep
 * both copies. So the GPU is given all four numbers of a vertex, and shaders ignore the last.
 */
export class PositionBuffer extends VertexBuffer {
    public constructor(engine: AbstractEngine, vertices: ChunkPiece["vertices"], updatable: boolean) {
        const isQuantised = vertices.BYTES_PER_ELEMENT === 2;
        super(engine, vertices, VertexBuffer.PositionKind, {
            size: VERTEX_SIZE,
            type: isQuantised ? VertexBuffer.UNSIGNED_SHORT : VertexBuffer.FLOAT,
            normalized: isQuantised,
            stride: VERTEX_SIZE * vertices.BYTES_PER_ELEMENT,
            useBytes: true,
            updatable,
        });
    }

    /** Babylon's bounds, picking and exporters expect three numbers a position. */
    public override getFloatData(totalVertices: number): FloatArray | null {
        const data = this.getData();
        return data && GetFloatData(data, 3, this.type, this.byteOffset, this.byteStride, this.normalized, totalVertices);
    }
}
