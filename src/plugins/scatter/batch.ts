import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type {} from "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { InstanceSlots } from "./streaming/instanceSlots.js";
import { CulledMesh } from "../../babylon/culledMesh.js";
import { followLayers } from "../../scene/layers.js";
import type { Model } from "./model.js";
import { markAsHelper } from "../../scene/userNodes.js";

const MATRIX_FLOATS = 16;

const boundsMin = new Vector3();
const boundsMax = new Vector3();

/** The objects that one pass draws with one model. Its parts share one buffer of instances. */
export class Batch {
    public readonly meshes: Mesh[];
    public readonly slots: InstanceSlots;
    /** The array that the buffer was made for. */
    private _instances: Float32Array | undefined;
    private _buffer: Buffer | undefined;
    /** The revisions at the last `_place`. */
    private _spaceRevision = -1;
    private _slotsRevision = -1;
    private _octreeContent: AbstractMesh[] | undefined;

    public constructor(
        model: Model,
        terrain: TransformNode,
        private readonly _stride: number,
        receiveShadows: boolean,
    ) {
        this.meshes = model.parts.map((part) => {
            const mesh = new CulledMesh(`${terrain.name} scatter`, terrain.getScene(), terrain);
            part.applyTo(mesh);
            followLayers(mesh);
            markAsHelper(mesh);
            mesh.receiveShadows = receiveShadows;
            mesh.isPickable = false;
            mesh.isVisible = false;
            mesh.alwaysSelectAsActiveMesh = true;
            // With a count of 0, its shaders would compile for a mesh without instances.
            mesh.forcedInstanceCount = 1;
            return mesh;
        });
        this.slots = new InstanceSlots(_stride);
        this.createBuffer();
    }

    /** Uploads the instances that have changed since the last call, and shows the objects. */
    public end(spaceRevision: number): void {
        if (this.slots.end()) this._upload();
        if (this.slots.count > 0 && (spaceRevision !== this._spaceRevision || this.slots.revision !== this._slotsRevision)) {
            this._spaceRevision = spaceRevision;
            this._slotsRevision = this.slots.revision;
            this._place();
        }
        this.show(this.slots.count > 0);
        // A scene's selection octree knows only the meshes that existed when it was built, so add these as dynamic content.
        const content = this.meshes[0].getScene().selectionOctree?.dynamicContent;
        if (!content || content === this._octreeContent) return;
        this._octreeContent = content;
        content.push(...this.meshes);
    }

    public show(isVisible: boolean): void {
        for (let index = 0; index < this.meshes.length; index++) this.meshes[index].isVisible = isVisible;
    }

    /** This is also called after a lost context, since Babylon cannot restore a buffer that is updated in parts. */
    public createBuffer(): void {
        const old = this._buffer;
        this._instances = this.slots.instances;
        const buffer = new Buffer(this.meshes[0].getEngine(), this._instances, true, this._stride, false, true);
        this._buffer = buffer;
        for (const mesh of this.meshes) {
            // Objects do not move, but their order does, so motion vectors must not come from the last frame's buffer.
            for (const kind of ["world", "previousWorld"]) {
                for (let row = 0; row < 4; row++) mesh.setVerticesBuffer(buffer.createVertexBuffer(kind + row, 4 * row, 4));
            }
            if (this._stride > MATRIX_FLOATS) {
                mesh.setVerticesBuffer(buffer.createVertexBuffer(VertexBuffer.ColorInstanceKind, MATRIX_FLOATS, 4));
            }
        }
        old?.dispose();
    }

    public dispose(): void {
        for (const mesh of this.meshes) {
            const index = this._octreeContent?.indexOf(mesh) ?? -1;
            if (index >= 0) this._octreeContent!.splice(index, 1);
            mesh.dispose();
        }
        this._buffer?.dispose();
    }

    private _upload(): void {
        const { instances, changes, extent } = this.slots;
        if (instances !== this._instances) this.createBuffer();
        else
            for (let at = 0; at < changes.length; at += 2)
                this._buffer!.updateDirectly(instances.subarray(changes[at], changes[at + 1]), changes[at]);
        for (const mesh of this.meshes) mesh.forcedInstanceCount = extent;
    }

    /** Updates the meshes' positions and bounds. Their matrices are frozen, or Babylon would check each one in every pass. */
    private _place(): void {
        const { bounds } = this.slots;
        const origin = this.meshes[0].position.set(this.slots.origin.x, 0, this.slots.origin.z);
        boundsMin.set(bounds.minX, bounds.minY, bounds.minZ).subtractInPlace(origin);
        boundsMax.set(bounds.maxX, bounds.maxY, bounds.maxZ).subtractInPlace(origin);
        for (const mesh of this.meshes) {
            mesh.position.copyFrom(origin);
            mesh.freezeWorldMatrix();
            mesh.getBoundingInfo().reConstruct(boundsMin, boundsMax, mesh.getWorldMatrix());
        }
    }
}
