import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import {
    BLOCK_ATTRIBUTE,
    MESH_ATTRIBUTES,
    SKY_ATTRIBUTE,
    VERTEX_SIZE,
    type ChunkData,
    type ChunkPiece,
} from "../core/tree/chunkData.js";
import type { ChunkNode } from "../core/tree/chunkNode.js";
import type { ChunkShading } from "../material/chunkShading.js";
import { CulledMesh, setGeometryBounds } from "../babylon/culledMesh.js";
import { followLayers } from "../scene/layers.js";
import { PositionBuffer } from "./positionBuffer.js";

/** The culling pass that is current, while Babylon gathers a camera's meshes. */
export interface CameraPass {
    /** -1 at other times. */
    readonly stamp: number;
}

/** An ordinary mesh whose world matrix decodes its 16-bit positions, so that every pass of Babylon's draws the same surface. */
export class ChunkMesh extends CulledMesh {
    private _sides = -1;

    public constructor(
        terrain: TransformNode,
        public readonly node: ChunkNode,
        public readonly chunkShading: ChunkShading,
        private readonly _pass: CameraPass,
        private readonly _piece: ChunkPiece,
    ) {
        super(`${terrain.name} chunk`, terrain.getScene(), terrain);
        this.setEnabled(false);
        followLayers(this);
        applyChunkData(this, chunkShading.data, _piece);
    }

    /** Moves the faces of these sides up behind the surface's, and draws no further. */
    public setBorders(sides: number): void {
        const { indices, borderStarts } = this._piece;
        if (!borderStarts || sides === this._sides) return;
        const drawn = sides === 0 ? indices : indices.slice();
        let count = borderStarts[0];
        for (let side = 0; side < borderStarts.length - 1; side++) {
            if (!(sides & (1 << side))) continue;
            drawn.set(indices.subarray(borderStarts[side], borderStarts[side + 1]), count);
            count += borderStarts[side + 1] - borderStarts[side];
        }
        if (count > borderStarts[0]) this.updateIndices(drawn);
        this._sides = sides;
        this.subMeshes[0].indexCount = count;
        this.isVisible = count > 0;
    }

    public override isInFrustum(frustumPlanes: Plane[]): boolean {
        return this._pass.stamp < 0 ? super.isInFrustum(frustumPlanes) : this.node.visibleAt === this._pass.stamp;
    }
}

/** Gives a mesh a chunk's geometry, and keeps it out of saved scenes, picks and the Inspector. */
export function applyChunkData(mesh: Mesh, data: ChunkData, piece: ChunkPiece = data): void {
    mesh.doNotSerialize = true;
    mesh.isPickable = false;
    // A scene's performance priority sets these. Chunks would not be culled, and shadow maps would be fitted to the wrong bounds.
    mesh.alwaysSelectAsActiveMesh = false;
    mesh.doNotSyncBoundingInfo = false;
    mesh.reservedDataStore = { hidden: true };
    mesh.position.fromArray(data.origin);
    mesh.scaling.fromArray(data.span);
    // The scaling only decodes positions. Left to see it, Babylon would compile a second shader, which inverts matrices at every pixel.
    mesh.ignoreNonUniformScaling = true;
    createGeometry({ ...data, ...piece }, mesh).applyToMesh(mesh);
}

function createGeometry(data: ChunkData, mesh: Mesh): Geometry {
    const { bounds } = data;
    const quantised = (x: number, y: number, z: number): Vector3 =>
        new Vector3(x, y, z).subtractInPlace(mesh.position).divideInPlace(mesh.scaling);
    const geometry = new Geometry(Geometry.RandomId(), mesh.getScene());
    const min = quantised(bounds.minX, bounds.minY, bounds.minZ);
    const max = quantised(bounds.maxX, bounds.maxY, bounds.maxZ);
    setGeometryBounds(geometry, new BoundingInfo(min, max));
    const count = data.vertices.length / VERTEX_SIZE;
    const engine = mesh.getEngine();
    const positions = new PositionBuffer(engine, data.vertices, data.leastSkirt > 0);
    geometry.setVerticesBuffer(positions, count);
    const addBytes = (buffer: Buffer, name: string, offset: number): void => {
        const bytes = { size: 4, type: VertexBuffer.UNSIGNED_BYTE, normalized: true, stride: buffer.byteStride, useBytes: true };
        geometry.setVerticesBuffer(new VertexBuffer(engine, buffer, name, { ...bytes, offset, takeBufferOwnership: true }));
    };
    if (data.cells) addBytes(positions.getWrapperBuffer(), BLOCK_ATTRIBUTE, 4);
    if (data.attributes) {
        const buffer = new Buffer(engine, data.attributes, false, data.attributes.length / count, false, false, true);
        const names = [...MESH_ATTRIBUTES.far, ...(data.hasSoils ? MESH_ATTRIBUTES.near : [])];
        // A plain chunk shares the others' shader, so all of its attributes must be bound. They read the normal, and are ignored.
        names.forEach((name, index) => addBytes(buffer, name, data.plainColor ? 0 : 4 * index));
        addBytes(positions.getWrapperBuffer(), SKY_ATTRIBUTE, positions.byteStride - 4);
    }
    geometry.setIndices(data.indices, count, data.borderStarts !== undefined);
    return geometry;
}
