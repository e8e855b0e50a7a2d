import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { BatchMeshes } from "./batchMeshes.js";
import type { Model } from "./model.js";
import { InstanceSlots } from "./streaming/instanceSlots.js";

/** The objects that one pass draws with one model. */
export class Batch extends BatchMeshes {
    public readonly slots: InstanceSlots;
    /** The array that the buffer was made for. */
    private _instances: Float32Array | undefined;
    /** The revisions at the last `_place`. */
    private _spaceRevision = -1;
    private _slotsRevision = -1;

    public constructor(
        model: Model,
        terrain: TransformNode,
        private readonly _stride: number,
        receiveShadows: boolean,
    ) {
        super(model.parts, terrain, receiveShadows);
        this.slots = new InstanceSlots(_stride);
        this.createBuffer();
    }

    /** Uploads the instances that have changed since the last call, and shows the objects. */
    public end(spaceRevision: number): void {
        const { slots } = this;
        if (slots.end()) this._upload();
        if (slots.count > 0 && (spaceRevision !== this._spaceRevision || slots.revision !== this._slotsRevision)) {
            this._spaceRevision = spaceRevision;
            this._slotsRevision = slots.revision;
            this._place(slots.origin, slots.bounds);
        }
        this.show(slots.count > 0);
        this._joinOctree();
    }

    /** This is also called after a lost context, since Babylon cannot restore a buffer that is updated in parts. */
    public createBuffer(): void {
        this._instances = this.slots.instances;
        this._replaceBuffer(this._instances, this._stride, VertexBuffer.ColorInstanceKind);
    }

    private _upload(): void {
        const { instances, changes, extent } = this.slots;
        if (instances !== this._instances) this.createBuffer();
        else
            for (let at = 0; at < changes.length; at += 2)
                this._buffer!.updateDirectly(instances.subarray(changes[at], changes[at + 1]), changes[at]);
        for (const mesh of this.meshes) mesh.forcedInstanceCount = extent;
    }
}
