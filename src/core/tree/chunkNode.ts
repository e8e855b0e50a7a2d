import { Box } from "../box.js";
import type { ChunkData, Draft } from "./chunkData.js";
import { IDLE, type Load, type Revisions } from "./loadState.js";

/** A node's data on the GPU. The renderer implements it. */
export interface Chunk {
    readonly data: ChunkData;
    /** False while drawing it would leave a hole, because its shader is still compiling. */
    isDrawable(): boolean;
    /** Adds the chunk to every render pass, or removes it from them. */
    setSelected(selected: boolean): void;
    /** Uploads its pages again, after an edit has changed them in place. */
    refreshPages(): void;
    setSkirtDepth(metres: number): void;
    /** `sides` has a bit for each side whose border faces are to be drawn. */
    setBorders(sides: number): void;
    dispose(): void;
}

/** A piece of ground at one level of detail. Its children cover the same ground more finely. */
export class ChunkNode {
    /** Encloses the exact surface. It is an estimate until the node is built. */
    public readonly bounds = new Box();
    /** Encloses what is drawn for this node now, including its descendants and skirts. */
    public readonly drawnBounds = new Box();
    public readonly depth: number;
    /** Largest distance, in metres, from this node's chunk to the exact surface. */
    public error = Infinity;
    /** A copy of `chunk.data.steepness`. Reading it there would allocate in V8, since the data's shape varies. */
    public steepness = 1;
    /** Metres covered by a texel of its page, or 0 where its children have no finer page. */
    public coarseTexel = 0;
    /** Metres along the side of its blocks, or 0 if it has none. */
    public blockSize = 0;
    /** It has only the far shading, so it must split before a camera is near enough to see soil textures. */
    public isFarOnly = false;
    /** It is of the size that can have a soil page. */
    public canHoldSoil = false;
    /** A camera has come near enough for it to need that page. */
    public wantsSoil = false;
    /** Its error can lie in any direction. A heightfield's is vertical. */
    public isFreeForm = false;
    public isLeaf = false;
    public children: ChunkNode[] | undefined;
    /** It is expected to be split, so its next build may be a draft. */
    public wantsDraft = false;
    /** A copy of `chunk.data.draft`. */
    public draft: Draft | undefined = undefined;

    public load: Load = IDLE;
    /** The changes that its chunk should show. */
    public readonly wanted: Revisions = { edit: 0, triangles: 0, full: 0 };
    /** The changes that its chunk does show. */
    public built: Readonly<Revisions> = { ...this.wanted };
    public chunk: Chunk | undefined;
    /** The chunk that was last added to the render passes. */
    public shown: Chunk | undefined;
    /** GPU bytes. It is an estimate until the node has been built once. */
    public bytes = 0;

    /** Its children are drawn in its place. */
    public isSplit = false;
    /** Its screen-space error as a multiple of the limit. Above 1, the node is too coarse for some camera. */
    public urgency = 0;
    /** What its urgency would be if the cameras turned to it. */
    public urgencyIfFaced = 0;
    /** The order of loading: the urgency, raised for nodes in a camera's frustum. */
    public priority = 0;
    /** Its error or its merged blocks' size in pixels, for the camera that sees it largest. */
    public pixelError = 0;
    /** World metres to the nearest camera. A zoomed camera counts as nearer. */
    public distance = Infinity;
    /** That distance is within the range where soil textures are drawn. */
    public isNear = false;
    public skirtDepth = 0;
    /** The key by which culling sorts siblings from near to far. */
    public rank = Infinity;
    /** The number of the last selection that chose it. */
    public selectedAt = -1;
    /** The number of the last culling pass that kept it. */
    public visibleAt = -1;

    public constructor(public readonly parent: ChunkNode | undefined) {
        this.depth = parent ? parent.depth + 1 : 0;
    }

    /** Its newest data, which may not be uploaded yet. */
    public get data(): ChunkData | undefined {
        return this.load.state === "built" ? this.load.data : this.chunk?.data;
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

    /** It needs an urgent rebuild: an edit has changed its triangles on screen, or a page that its descendants are drawn with. */
    public get hasVisibleEdit(): boolean {
        if (!this.isEdited || !this.chunk || this.hasFailed) return false;
        const { soil, surface } = this.chunk.data;
        if (!this.isSplit || soil) return true;
        return surface !== undefined && !this.children![0].isFarOnly;
    }

    /** Asks for a full build that is no draft, unless a build is under way or has failed. */
    public askForFullChunk(): void {
        if (this.load.state !== "idle") return;
        this.wantsDraft = false;
        this.wanted.full = this.built.full + 1;
    }
}
