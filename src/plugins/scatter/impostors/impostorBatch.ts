import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { BatchMeshes, MATRIX_FLOATS } from "../batchMeshes.js";
import type { Pass } from "../passes.js";
import { HeldFrustum } from "../streaming/heldFrustum.js";
import type { Viewers } from "../streaming/viewers.js";
import type { BlockList } from "./blockList.js";
import { BLOCK_OBJECTS, BLOCK_TEXELS, BLOCKS_PER_ROW } from "./objectStore.js";

/** An instance is a block: a matrix that moves it to its tile's corner, and the place of its first texel in the store. */
const STRIDE = MATRIX_FLOATS + 4;
/** The origin is the multiple of this many metres that is nearest to the first block, which keeps near objects precise. */
const ORIGIN_STEP = 2048;
/** Metres that a frustum can move before its blocks are culled again. */
const MARGIN = 8;
const CORNERS = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
];

/** The impostors that one pass draws of one layer, in one draw call. */
export class ImpostorBatch extends BatchMeshes {
    /** The number of objects in the listed blocks. */
    public count = 0;
    /** The level of detail that the impostors take the place of in this pass. */
    public level = 0;
    private _instances = new Float32Array(STRIDE);
    /** The places in the list of the blocks that the buffer holds. */
    private _listed = new Int32Array(1);
    private _listedCount = 0;
    private _listRevision = -1;
    private _held: HeldFrustum | undefined;
    private _spaceRevision = -1;
    private readonly _origin = { x: 0, z: 0 };

    public constructor(material: Material, look: Partial<Mesh>, terrain: TransformNode, receiveShadows: boolean) {
        super([{ applyTo: (mesh) => applyCards(mesh, material, look) }], terrain, receiveShadows);
        this.createBuffer();
    }

    public get bytes(): number {
        return this._instances.byteLength + this._listed.byteLength;
    }

    /** Shows the blocks that a pass sees. It uploads nothing unless they have changed. */
    public gather(pass: Pass, list: BlockList, viewers: Viewers): void {
        const isNewList = list.revision !== this._listRevision;
        if (isNewList && list.blocks.length > 0) {
            this._origin.x = ORIGIN_STEP * Math.round(list.blocks[0].x / ORIGIN_STEP);
            this._origin.z = ORIGIN_STEP * Math.round(list.blocks[0].z / ORIGIN_STEP);
        }
        // Blocks are culled by the four sides, and in a cascade by its far end too.
        this._held ??= new HeldFrustum(pass.isCascade ? 5 : 4, MARGIN);
        if (isNewList || !this._held.holds(pass.frustum)) {
            this._held.moveTo(pass.frustum, viewers);
            const firstChange = this._cull(this._held, list);
            this._write(list, isNewList ? 0 : firstChange);
        }
        if (list.blocks.length > 0 && (isNewList || pass.spaceRevision !== this._spaceRevision)) {
            this._place(this._origin, list.bounds);
        }
        this._listRevision = list.revision;
        this._spaceRevision = pass.spaceRevision;
        this.show(this.count > 0);
        this._joinOctree();
    }

    /** This is also called after a lost context. */
    public createBuffer(): void {
        this._replaceBuffer(this._instances, STRIDE, "impostorBlock");
    }

    /** Lists the blocks that touch the held frustum. Returns the first place at which that list has changed. */
    private _cull(held: HeldFrustum, { blocks, boxes }: BlockList): number {
        if (blocks.length > this._listed.length) this._listed = new Int32Array(Math.ceil(1.5 * blocks.length));
        const listed = this._listed;
        let count = 0;
        let firstChange = this._listedCount;
        for (let index = 0; index < blocks.length; index++) {
            if (!held.touches(boxes, 6 * index)) continue;
            if (count < firstChange && listed[count] !== index) firstChange = count;
            listed[count++] = index;
        }
        this._listedCount = count;
        return firstChange;
    }

    private _write({ blocks }: BlockList, firstChange: number): void {
        const { _listed: listed, _listedCount: count, _origin: origin } = this;
        const mustGrow = count * STRIDE > this._instances.length;
        if (mustGrow) this._instances = new Float32Array(Math.ceil(1.5 * count) * STRIDE);
        const instances = this._instances;
        const first = mustGrow ? 0 : firstChange;
        this.count = 0;
        for (let place = 0; place < count; place++) {
            const block = blocks[listed[place]];
            this.count += block.count;
            if (place < first) continue;
            const at = place * STRIDE;
            for (let diagonal = 0; diagonal < MATRIX_FLOATS; diagonal += 5) instances[at + diagonal] = 1;
            instances[at + 12] = block.x - origin.x;
            instances[at + 14] = block.z - origin.z;
            instances[at + MATRIX_FLOATS] = (block.index % BLOCKS_PER_ROW) * BLOCK_TEXELS;
            instances[at + MATRIX_FLOATS + 1] = Math.floor(block.index / BLOCKS_PER_ROW);
        }
        if (mustGrow) this.createBuffer();
        else if (first < count) this._buffer!.updateDirectly(instances.subarray(first * STRIDE, count * STRIDE), first * STRIDE);
        this.meshes[0].forcedInstanceCount = Math.max(count, 1);
    }
}

/**
 * Gives a mesh one card for each object of a block. The shader places their corners. The positions are all zeros, so a pass that
 * does not use the material, such as a depth renderer, draws nothing.
 */
function applyCards(mesh: Mesh, material: Material, { renderingGroupId, applyFog }: Partial<Mesh>): void {
    const objects = Array.from({ length: BLOCK_OBJECTS }, (_, object) => object);
    const corners = objects.flatMap((object) => CORNERS.flatMap(([x, y]) => [x, y, object, 0]));
    mesh.setVerticesData("position", new Float32Array(12 * BLOCK_OBJECTS));
    mesh.setVerticesData("normal", new Float32Array(12 * BLOCK_OBJECTS));
    mesh.setVerticesData("impostorCorner", corners, false, 4);
    mesh.setIndices(objects.flatMap((object) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * object + corner)));
    Object.assign(mesh, { material, renderingGroupId, applyFog });
}
