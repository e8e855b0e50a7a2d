import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type {} from "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Run } from "../core/scatter/tile.js";
import { Box } from "../core/tree/box.js";
import type { Model } from "./model.js";

const LEAST_CAPACITY = 64;
/** Metres from its objects at which a batch moves its origin, so that 32-bit translations stay within a millimetre. */
const ORIGIN_REACH = 4096;
const MATRIX_FLOATS = 16;

const bounds = new Box();
const [least, most] = [new Vector3(), new Vector3()];

/** Draws one part of a model as thin instances. */
export class ScatterBatchMesh extends Mesh {
    /** Its own vertices stand nowhere in the picture, so not even a predicate may pick them. */
    public override intersects(): PickingInfo {
        return new PickingInfo();
    }
}

/** The objects that one pass draws with one model. Its parts share one buffer of instances. */
export class Batch {
    public readonly meshes: Mesh[];
    public count = 0;
    private readonly _runs: Run[] = [];
    private readonly _stamps: number[] = [];
    private _listed = 0;
    private _packed = 0;
    private _hasChanged = false;
    private _instances = new Float32Array(0);
    private _buffer: Buffer | undefined;
    private _octreeContent: AbstractMesh[] | undefined;

    public constructor(
        model: Model,
        terrain: TransformNode,
        private readonly _stride: number,
        receiveShadows: boolean,
    ) {
        this.meshes = model.parts.map((part) => {
            const mesh = new ScatterBatchMesh(`${terrain.name} scatter`, terrain.getScene(), terrain);
            part.applyTo(mesh);
            return Object.assign(mesh, {
                receiveShadows,
                doNotSerialize: true,
                isPickable: false,
                isVisible: false,
                alwaysSelectAsActiveMesh: true,
                reservedDataStore: { hidden: true },
                // Never 0, or its shaders would compile for a mesh without instances.
                forcedInstanceCount: 1,
            });
        });
        this._allocate(LEAST_CAPACITY);
    }

    public get bytes(): number {
        return this._instances.byteLength;
    }

    public begin(): void {
        this._listed = this.count = 0;
    }

    public add(run: Run): void {
        if (this._stamps[this._listed] !== run.stamp) this._hasChanged = true;
        this._stamps[this._listed] = run.stamp;
        this._runs[this._listed++] = run;
        this.count += run.count;
    }

    /** Uploads the runs added since `begin`, unless they are those of last time, and shows them. */
    public end(): void {
        if (this.count > 0 && (this._hasChanged || this._listed !== this._packed)) this._pack();
        this.show(this.count > 0);
        // The host's selection octree knows only the meshes that existed when it was made.
        const content = this.meshes[0].getScene().selectionOctree?.dynamicContent;
        if (content && content !== this._octreeContent) (this._octreeContent = content).push(...this.meshes);
    }

    public show(isVisible: boolean): void {
        for (let index = 0; index < this.meshes.length; index++) this.meshes[index].isVisible = isVisible;
    }

    /** After a lost context. */
    public restore(): void {
        this._allocate(this._instances.length / this._stride);
    }

    public dispose(): void {
        for (const mesh of this.meshes) {
            const index = this._octreeContent?.indexOf(mesh) ?? -1;
            if (index >= 0) this._octreeContent!.splice(index, 1);
            mesh.dispose();
        }
        this._buffer?.dispose();
    }

    private _pack(): void {
        const stride = this._stride;
        const runs = this._runs;
        runs.length = this._stamps.length = this._packed = this._listed;
        if (this.count * stride > this._instances.length) this._allocate(Math.ceil(1.5 * this.count));
        this._hasChanged = false;
        const instances = this._instances;
        const origin = this.meshes[0].position;
        if (Math.abs(runs[0].x - origin.x) + Math.abs(runs[0].z - origin.z) > ORIGIN_REACH) {
            for (const mesh of this.meshes) mesh.position.set(Math.round(runs[0].x), 0, Math.round(runs[0].z));
        }
        bounds.copyFrom(runs[0].bounds);
        for (let index = 0, at = 0; index < runs.length; index++) {
            const run = runs[index];
            const shiftX = run.x - origin.x;
            const shiftZ = run.z - origin.z;
            instances.set(run.instances, at);
            for (const end = at + run.instances.length; at < end; at += stride) {
                instances[at + 12] += shiftX;
                instances[at + 14] += shiftZ;
            }
            bounds.include(run.bounds);
        }
        this._buffer!.updateDirectly(instances.subarray(0, this.count * stride), 0, this.count);
        least.set(bounds.minX, bounds.minY, bounds.minZ).subtractInPlace(origin);
        most.set(bounds.maxX, bounds.maxY, bounds.maxZ).subtractInPlace(origin);
        for (const mesh of this.meshes) {
            mesh.forcedInstanceCount = this.count;
            mesh.getBoundingInfo().reConstruct(least, most, mesh.computeWorldMatrix(true));
        }
    }

    private _allocate(capacity: number): void {
        const old = this._buffer;
        this._instances = new Float32Array(capacity * this._stride);
        const buffer = (this._buffer = new Buffer(this.meshes[0].getEngine(), this._instances, true, this._stride, false, true));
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
        this._hasChanged = true;
    }
}
