import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { MESH_ATTRIBUTES, VERTEX_SIZE, type ChunkData } from "../core/tree/chunkData.js";
import type { ChunkNode } from "../core/tree/chunkNode.js";
import type { ChunkShading } from "../material/chunkShading.js";

/** The culling pass that is current, while Babylon gathers a camera's meshes. */
export interface CameraPass {
    /** -1 at other times. */
    readonly stamp: number;
}

/** An ordinary mesh whose world matrix decodes its 16-bit positions, so that every pass of Babylon's draws the same surface. */
export class ChunkMesh extends Mesh {
    public readonly isCulledByTerrain = true;

    public constructor(
        terrain: TransformNode,
        private readonly _node: ChunkNode,
        public readonly chunkShading: ChunkShading,
        private readonly _pass: CameraPass,
    ) {
        super(`${terrain.name} chunk`, terrain.getScene(), terrain);
        this.setEnabled(false);
        applyChunkData(this, chunkShading.data);
    }

    /** The terrain is picked as a whole, from its exact surface. Picking a chunk would make Babylon expand and keep its positions. */
    public override intersects(): PickingInfo {
        return new PickingInfo();
    }

    public override isInFrustum(frustumPlanes: Plane[]): boolean {
        return this._pass.stamp < 0 ? super.isInFrustum(frustumPlanes) : this._node.visibleAt === this._pass.stamp;
    }
}

/** Gives a mesh a chunk's geometry, and keeps it out of saved scenes, picks and the Inspector. */
export function applyChunkData(mesh: Mesh, data: ChunkData): void {
    mesh.doNotSerialize = true;
    mesh.isPickable = false;
    mesh.reservedDataStore = { hidden: true };
    mesh.position.fromArray(data.origin);
    mesh.scaling.fromArray(data.span);
    createGeometry(data, mesh).applyToMesh(mesh);
}

function createGeometry(data: ChunkData, mesh: Mesh): Geometry {
    const { bounds } = data;
    const quantised = (x: number, y: number, z: number): Vector3 =>
        new Vector3(x, y, z).subtractInPlace(mesh.position).divideInPlace(mesh.scaling);
    const geometry = new Geometry(Geometry.RandomId(), mesh.getScene());
    // Left to measure the bounds itself, Babylon would expand every position to floats.
    geometry.useBoundingInfoFromGeometry = true;
    geometry._boundingInfo = new BoundingInfo(
        quantised(bounds.minX, bounds.minY, bounds.minZ),
        quantised(bounds.maxX, bounds.maxY, bounds.maxZ),
    );
    const count = data.vertices.length / VERTEX_SIZE;
    const engine = mesh.getEngine();
    const isQuantised = data.vertices.BYTES_PER_ELEMENT === 2;
    const layout = {
        size: 3,
        type: isQuantised ? VertexBuffer.UNSIGNED_SHORT : VertexBuffer.FLOAT,
        normalized: isQuantised,
        stride: VERTEX_SIZE * data.vertices.BYTES_PER_ELEMENT,
        useBytes: true,
        updatable: data.leastSkirt > 0,
    };
    geometry.setVerticesBuffer(new VertexBuffer(engine, data.vertices, VertexBuffer.PositionKind, layout), count);
    if (data.attributes) {
        const stride = data.attributes.length / count;
        const buffer = new Buffer(engine, data.attributes, false, stride, false, false, true);
        const bytes = {
            size: 4,
            type: VertexBuffer.UNSIGNED_BYTE,
            normalized: true,
            stride,
            useBytes: true,
            takeBufferOwnership: true,
        };
        [...MESH_ATTRIBUTES.far, ...(data.hasSoils ? MESH_ATTRIBUTES.near : [])].forEach((name, index) => {
            geometry.setVerticesBuffer(new VertexBuffer(engine, buffer, name, { ...bytes, offset: 4 * index }));
        });
    }
    geometry.setIndices(data.indices, count);
    return geometry;
}
