// An adapter. Babylon draws the opaque meshes of one material in the order in which they were made, which for chunks is roughly
// far to near: the worst for the GPU's early depth test. Its only public remedy would replace the host's own sorting.
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { SmartArray } from "@babylonjs/core/Misc/smartArray.js";
import { ChunkMesh } from "./chunkMesh.js";

const distanceOf = (subMesh: SubMesh): number => (subMesh.getMesh() as ChunkMesh).node.distance;

/** Sorts a terrain's chunks from near to far, among the places that they hold in a camera's queue. Nothing else moves. */
export class DrawOrder {
    private readonly _places: number[] = [];

    public constructor(private readonly _terrain: TransformNode) {}

    /** Call after the camera's meshes have been gathered. */
    public sort(renderingGroupId: number): void {
        const places = this._places;
        const { data, length } = this._terrain.getScene().renderingManager.getRenderingGroup(renderingGroupId)[
            "_opaqueSubMeshes"
        ] as SmartArray<SubMesh>;
        for (let place = 0, count = 0; place < length; place++) {
            const subMesh = data[place];
            const mesh = subMesh.getMesh();
            if (!(mesh instanceof ChunkMesh) || mesh.parent !== this._terrain) continue;
            let at = count++;
            places[at] = place;
            for (; at > 0 && distanceOf(data[places[at - 1]]) > mesh.node.distance; at--) data[places[at]] = data[places[at - 1]];
            data[places[at]] = subMesh;
        }
    }
}
