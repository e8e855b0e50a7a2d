import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { CulledMesh } from "../../../babylon/culledMesh.js";
import { followLayers } from "../../../scene/layers.js";
import { markAsHelper } from "../../../scene/userNodes.js";
import type { InlandGeometry } from "./meshTile.js";

export interface WaterGeometry {
    /** Three numbers for each vertex. */
    positions: ArrayLike<number>;
    indices: number[];
}

/** On a lake or a river, the flow's x, the rapids, the flow's z and the depth. On the sea and the abyss, the place round the camera. */
export const WATER_ATTRIBUTE = "waterVertex";

/**
 * The abyss is deep water behind all that is drawn. It shows beyond the ground's edge, through holes, and to a diver. The
 * two-sided sea has a longer shader, which can also be seen from beneath. It replaces the sea for a camera that is in the water.
 */
export type WaterMeshKind = "abyss" | "sea" | "two-sided sea" | "inland";

/** Water is drawn in this order, and before the host's transparent meshes. */
const ALPHA_INDEX: Record<WaterMeshKind, number> = { abyss: -1003, sea: -1002, inland: -1001, "two-sided sea": -1000 };

export class WaterMesh extends CulledMesh {
    /** Whether the active camera is to draw it. */
    public isWanted = (): boolean => true;

    public constructor(
        public readonly kind: WaterMeshKind,
        { positions, indices }: WaterGeometry,
        material: Material,
        terrain: TransformNode,
    ) {
        super(`${terrain.name} ${kind} water`, terrain.getScene(), terrain);
        this.material = material;
        this.isPickable = false;
        this.receiveShadows = kind !== "abyss";
        this.alphaIndex = ALPHA_INDEX[kind];
        markAsHelper(this);
        followLayers(this);
        this.setVerticesData(VertexBuffer.PositionKind, Float32Array.from(positions));
        // Passes with shaders of their own, such as a geometry buffer's, read normals.
        const normals = new Float32Array(positions.length).map((_, at) => Number(at % 3 === 1));
        this.setVerticesData(VertexBuffer.NormalKind, normals);
        this.setIndices(indices);
        // A scene's performance priority sets this.
        this.alwaysSelectAsActiveMesh = false;
    }

    public override isInFrustum(frustumPlanes: Plane[]): boolean {
        return (this.kind !== "inland" || super.isInFrustum(frustumPlanes)) && this.isWanted();
    }
}

/**
 * A mesh that the shader puts round each camera. All its positions are 0, so it adds nothing to the scene's bounds, and passes
 * with shaders of their own, such as a glow layer's, draw nothing.
 */
export function createSeaMesh(
    kind: WaterMeshKind,
    { positions, indices }: WaterGeometry,
    material: Material,
    terrain: TransformNode,
): WaterMesh {
    const places = new Float32Array((4 * positions.length) / 3);
    for (let at = 0; at < positions.length; at++) places[at + Math.floor(at / 3)] = positions[at];
    const mesh = new WaterMesh(kind, { positions: new Float32Array(positions.length), indices }, material, terrain);
    mesh.setVerticesData(WATER_ATTRIBUTE, places, false, 4);
    return mesh;
}

/** One tile of the surface of lakes and rivers. */
export function createInlandMesh(geometry: InlandGeometry, material: Material, terrain: TransformNode): WaterMesh {
    const mesh = new WaterMesh("inland", geometry, material, terrain);
    mesh.setVerticesData(WATER_ATTRIBUTE, Float32Array.from(geometry.motions), false, 4);
    return mesh;
}
