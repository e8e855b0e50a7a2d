import { Box } from "../box.js";
import type { ChunkData } from "./chunkData.js";
import { IDLE, type Load, type Revisions } from "./loadState.js";

/** A node's data on the GPU. The renderer implements it. */
export interface Chunk {
    readonly data: ChunkData;
    /** False while drawing it would leave a hole, because its shader is still compiling. */
    isDrawable(): boolean;
    /** Adds the chunk to every pass, or takes it out of them all. */
    setSelected(selected: boolean): void;
    /** After an edit has changed its pages in place. */
    refreshPages(): void;
    setSkirtDepth(metres: number): void;
    /** A bit for each side on which the border faces are drawn. */
    setBorders(sides: number): void;
    dispose(): void;
}

/** A piece of ground at one level of detail. Its children cover the same ground more finely. */
export class ChunkNode {
    /** Holds the exact surface. Until the node is built it is a guess. */
    public readonly bounds = new Box();
    /** Holds all that is drawn for this node now, descendants and skirts included. */
    public readonly drawnBounds = new Box();
    public readonly depth: number;
    /** Largest distance, in metres, from this node's chunk to the exact surface. */
    public error = Infinity;
    /** Its chunk's. V8 would allocate a copy on each read from the data, whose shape varies. */
    public steepness = 1;
    /** Metres covered by a texel of its page, or 0 where its children have no finer page. */
    public coarseTexel = 0;
    /** Metres along the side of its blocks, or 0 if it has none. */
    public blockSize = 0;
    /** True if only its descendants can be shaded in full detail. */
    public isFarOnly = false;
    /** It is of the size that has a soil page, and it has been near enough to a camera to need one. */
    public canHoldSoil = false;
    public wantsSoil = false;
    /** Its error lies in any direction, and not only upright. */
    public isFreeForm = false;
    public isLeaf = false;
    public children: ChunkNode[] | undefined;

    public load: Load = IDLE;
    /** The changes that its chunk should show. */
    public readonly wanted: Revisions = { edit: 0, triangles: 0, full: 0 };
    /** The changes that its chunk does show. */
    public built: Readonly<Revisions> = { ...this.wanted };
    public chunk: Chunk | undefined;
    /** The chunk that was last put into the passes. */
    public shown: Chunk | undefined;
    /** GPU bytes; a guess until the node has been built once. */
    public bytes = 0;

    /** Its children are drawn in its place. */
    public isSplit = false;
    /** Above 1, the node is too coarse for some camera. */
    public urgency = 0;
    /** The urgency, raised for what a camera is looking at. */
    public priority = 0;
    /** Its error or its merged blocks' size in pixels, for the camera that sees it largest. */
    public pixelError = 0;
    /** World metres to the nearest camera, fewer through a long lens; and whether that is within reach of full shading. */
    public distance = Infinity;
    public isNear = false;
    public skirtDepth = 0;
    /** Scratch for culling: its place, from near to far, among its siblings. */
    public rank = Infinity;
    /** Number of the last selection that chose it, and of the last culling pass that kept it. */
    public selectedAt = -1;
    public visibleAt = -1;

    public constructor(public readonly parent: ChunkNode | undefined) {
        this.depth = parent ? parent.depth + 1 : 0;
    }

    /** A chunk is being built for it, or waits to be uploaded. */
    public get isLoading(): boolean {
        return this.load.state === "building" || this.load.state === "built";
    }

    /** It has a chunk, or one is on its way. */
    public get isRequested(): boolean {
        return this.chunk !== undefined || this.isLoading;
    }

    public get hasFailed(): boolean {
        return this.load.state === "failed";
    }

    public get isUrgent(): boolean {
        return "isUrgent" in this.load && this.load.isUrgent;
    }

    /** The changes that it will show once the build under way, if any, is uploaded. */
    public get expected(): Readonly<Revisions> {
        return "target" in this.load ? this.load.target : this.built;
    }

    /** It needs a full build that has not started. */
    public get isStale(): boolean {
        return this.expected.full < this.wanted.full;
    }

    /** An edit has touched it, and no build has started since. */
    public get isEdited(): boolean {
        return this.expected.edit < this.wanted.edit;
    }

    /** Its chunk shows the ground as it was before an edit. */
    public get isBehind(): boolean {
        return this.built.edit < this.wanted.edit || this.built.triangles < this.wanted.triangles;
    }

    /** Whether an edit to it shows: in its triangles, or in a page that its descendants use. */
    public get showsEdit(): boolean {
        if (!this.isEdited || !this.chunk || this.hasFailed) return false;
        const { soil, surface } = this.chunk.data;
        return !this.isSplit || soil !== undefined || (surface !== undefined && !this.children![0].isFarOnly);
    }
}
