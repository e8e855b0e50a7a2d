import { Buffer } from "@babylonjs/core/Buffers/buffer.js";
import type {} from "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { CulledMesh } from "../../babylon/culledMesh.js";
import type { Box } from "../../core/box.js";
import { followLayers } from "../../scene/layers.js";
import { markAsHelper } from "../../scene/userNodes.js";

export const MATRIX_FLOATS = 16;

const boundsMin = new Vector3();
const boundsMax = new Vector3();

/** Meshes that share one buffer of instances, and that one pass draws. */
export abstract class BatchMeshes {
    public readonly meshes: Mesh[];
    protected _buffer: Buffer | undefined;
    private _octreeContent: AbstractMesh[] | undefined;

    /** Each of `parts` gives one mesh its geometry and material. */
    public constructor(parts: readonly { applyTo(mesh: Mesh): void }[], terrain: TransformNode, receiveShadows: boolean) {
        this.meshes = parts.map((part) => {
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
    }

    public show(isVisible: boolean): void {
        for (let index = 0; index < this.meshes.length; index++) this.meshes[index].isVisible = isVisible;
    }

    public dispose(): void {
        for (const mesh of this.meshes) {
            const index = this._octreeContent?.indexOf(mesh) ?? -1;
            if (index >= 0) this._octreeContent!.splice(index, 1);
            mesh.dispose();
        }
        this._buffer?.dispose();
    }

    /** A scene's selection octree knows only the meshes that existed when it was built, so these join it as dynamic content. */
    protected _joinOctree(): void {
        const content = this.meshes[0].getScene().selectionOctree?.dynamicContent;
        if (!content || content === this._octreeContent) return;
        this._octreeContent = content;
        content.push(...this.meshes);
    }

    /** Each instance is a matrix and then, if the stride has room for it, a vec4 of the kind `extraKind`. */
    protected _replaceBuffer(instances: Float32Array, stride: number, extraKind: string): void {
        const old = this._buffer;
        const buffer = new Buffer(this.meshes[0].getEngine(), instances, true, stride, false, true);
        this._buffer = buffer;
        for (const mesh of this.meshes) {
            // Objects do not move, but their order does, so motion vectors must not come from the last frame's buffer.
            for (const kind of ["world", "previousWorld"]) {
                for (let row = 0; row < 4; row++) mesh.setVerticesBuffer(buffer.createVertexBuffer(kind + row, 4 * row, 4));
            }
            if (stride > MATRIX_FLOATS) mesh.setVerticesBuffer(buffer.createVertexBuffer(extraKind, MATRIX_FLOATS, 4));
        }
        old?.dispose();
    }

    /** Updates the meshes' positions and bounds. Their matrices are frozen, or Babylon would check each one in every pass. */
    protected _place({ x, z }: { x: number; z: number }, bounds: Box): void {
        const origin = this.meshes[0].position.set(x, 0, z);
        boundsMin.set(bounds.minX, bounds.minY, bounds.minZ).subtractInPlace(origin);
        boundsMax.set(bounds.maxX, bounds.maxY, bounds.maxZ).subtractInPlace(origin);
        for (const mesh of this.meshes) {
            mesh.position.copyFrom(origin);
            mesh.freezeWorldMatrix();
            mesh.getBoundingInfo().reConstruct(boundsMin, boundsMax, mesh.getWorldMatrix());
        }
    }
}
