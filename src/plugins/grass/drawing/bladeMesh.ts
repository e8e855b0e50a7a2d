import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type {} from "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { CulledMesh } from "../../../babylon/culledMesh.js";
import { followLayers } from "../../../scene/layers.js";
import { markAsHelper } from "../../../scene/userNodes.js";
import type { BladeGeometry } from "./bladeGeometry.js";

export const VERTEX_ATTRIBUTE = "grassVertex";
/**
 * What an instance holds, in the mesh's space:
 * - `grassPatch`: the x and z of the patch's corner, and the base and step of its tile's heights.
 * - `grassCell`: the atlas's texel for the patch's first cell, and the patch's column and row in the repeating pattern.
 * - `grassRun`: the index of the instance's first blade, and the tile's growth.
 */
export const INSTANCE_ATTRIBUTES = ["grassPatch", "grassCell", "grassRun"];
export const INSTANCE_SIZE = 4 * INSTANCE_ATTRIBUTES.length;
const FIRST_CAPACITY = 512;

/** The point of view of one pass. Its meshes have the terrain's axes and the world's units, and an origin near the camera. */
export interface BladeView {
    readonly origin: Vector3;
    /** The camera, measured from the origin. */
    readonly eye: Vector3;
}

/** The blades of one level that one pass draws. */
export class BladeMesh extends CulledMesh {
    public count = 0;
    private _instances = new Float32Array(FIRST_CAPACITY * INSTANCE_SIZE);
    private _buffer: Buffer | undefined;
    private _hasGrown = true;
    private _octreeContent: AbstractMesh[] | undefined;

    public constructor(
        terrain: TransformNode,
        { vertices, indices }: BladeGeometry,
        public readonly bladesPerInstance: number,
        public readonly view: BladeView,
    ) {
        super(`${terrain.name} grass`, terrain.getScene(), terrain);
        // A pass with a shader of its own, such as a depth renderer's, then draws nothing.
        this.setVerticesData(VertexBuffer.PositionKind, new Float32Array((3 * vertices.length) / 4));
        this.setVerticesData(VertexBuffer.NormalKind, new Float32Array((3 * vertices.length) / 4).fill(1));
        this.setVerticesData(VERTEX_ATTRIBUTE, Float32Array.from(vertices), false, 4);
        this.setIndices(indices);
        followLayers(this);
        markAsHelper(this);
        this.isPickable = false;
        this.isVisible = false;
        this.alwaysSelectAsActiveMesh = true;
        this.upload();
    }

    /** Its instances have no matrices, which Babylon's shaders would otherwise read. */
    public override get hasThinInstances(): boolean {
        return false;
    }

    public get bytes(): number {
        return 2 * this._instances.byteLength + 40 * this.getTotalVertices() + 2 * this.getTotalIndices();
    }

    /** Adds as many instances as are needed for the first `blades` of a patch. `record` is all but the first blade's index. */
    public addPatch(record: Float32Array, blades: number): void {
        for (let first = 0; first < blades; first += this.bladesPerInstance) {
            const at = this.count++ * INSTANCE_SIZE;
            if (at === this._instances.length) this._grow();
            const instances = this._instances;
            for (let index = 0; index < INSTANCE_SIZE; index++) instances[at + index] = record[index];
            instances[at + 8] = first;
        }
    }

    public upload(): void {
        if (this._hasGrown) this.createBuffer();
        else if (this.count > 0) this._buffer!.updateDirectly(this._instances, 0, this.count);
        this.forcedInstanceCount = Math.max(this.count, 1);
        // A scene's selection octree knows only the meshes that existed when it was built.
        const content = this.getScene().selectionOctree?.dynamicContent;
        if (content && content !== this._octreeContent) content.push(this);
        this._octreeContent = content;
    }

    /** This is also called after a lost context, since Babylon cannot restore a buffer that is updated in parts. */
    public createBuffer(): void {
        const old = this._buffer;
        const buffer = new Buffer(this.getEngine(), this._instances, true, INSTANCE_SIZE, false, true);
        INSTANCE_ATTRIBUTES.forEach((kind, index) => this.setVerticesBuffer(buffer.createVertexBuffer(kind, 4 * index, 4)));
        this._buffer = buffer;
        this._hasGrown = false;
        old?.dispose();
    }

    public override dispose(doNotRecurse?: boolean): void {
        const index = this._octreeContent?.indexOf(this) ?? -1;
        if (index >= 0) this._octreeContent!.splice(index, 1);
        super.dispose(doNotRecurse);
        this._buffer?.dispose();
    }

    private _grow(): void {
        const larger = new Float32Array(2 * this._instances.length);
        larger.set(this._instances);
        this._instances = larger;
        this._hasGrown = true;
    }
}
