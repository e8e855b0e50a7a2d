import { TerrainError } from "../terrainError.js";
import { geometryBytesOf, textureBytesOf, type ChunkData } from "./chunkData.js";
import type { Chunk, ChunkNode } from "./chunkNode.js";
import type { ChunkProvider } from "./chunkProvider.js";
import { FAILED, IDLE, type Revisions } from "./loadState.js";
import { Retries, TransientError } from "../retries.js";

export interface ResidencyHost {
    /** Puts a chunk on the GPU. `replaced` is the node's old chunk, which is about to be disposed. */
    upload(node: ChunkNode, data: ChunkData, replaced?: Chunk): Chunk;
    /** A build has ended, so there is room to start another. */
    onBuilt(node: ChunkNode): void;
    onError(error: TerrainError): void;
}

function takeMeasures(node: ChunkNode, data: ChunkData, target: Readonly<Revisions>): void {
    node.built = target;
    // An edit that this chunk does not show yet has grown the bounds, and they must still enclose it.
    if (node.isBehind) node.bounds.include(data.bounds);
    else node.bounds.copyFrom(data.bounds);
    node.error = data.error;
    node.steepness = data.steepness;
    node.draft = data.draft;
}

/** Builds, uploads and frees chunks, and counts their bytes. `ChunkTree` decides which. */
export class Residency {
    public geometryBytes = 0;
    public textureBytes = 0;
    public chunks = 0;
    /** Builds under way. */
    public building = 0;
    /** Bytes of the chunks that are uploaded or loading. Chunks that wait to be disposed do not count. */
    public committedBytes = 0;
    /** Nodes whose new chunk waits to be uploaded, in the order built. */
    private readonly _built = new Set<ChunkNode>();
    /** Nodes that are being rebuilt after an edit. They are uploaded in one frame, or cracks would open between them. */
    private _swapping: ChunkNode[] = [];
    private readonly _discarded: Chunk[] = [];
    private readonly _retries = new Retries<ChunkNode>(
        (node) => this._retry(node),
        (node) => node.isLoading,
    );

    public constructor(
        private readonly _provider: ChunkProvider,
        private readonly _host: ResidencyHost,
    ) {}

    /** Chunks that are being built, or wait to be uploaded or disposed. */
    public get pending(): number {
        return this.building + this._built.size + this._discarded.length + Number(this.isSwapping);
    }

    public get isSwapping(): boolean {
        return this._swapping.length > 0;
    }

    /** Starts urgent rebuilds, in place of any builds under way. */
    public rebuildTogether(nodes: ChunkNode[]): void {
        this._swapping = nodes;
        for (const node of nodes) {
            this._cancel(node);
            void this._buildAsync(node, true);
        }
    }

    /** Starts a full build, unless the node is up to date, loading or failed. */
    public load(node: ChunkNode): void {
        if (node.load.state === "idle" && (!node.chunk || node.isStale)) void this._buildAsync(node, false);
    }

    /** Does so at once, in place of any build under way. The node keeps its room in the budget. */
    public replaceWithDraft(node: ChunkNode, data: ChunkData): void {
        this._cancel(node);
        node.wantsDraft = true;
        node.load = { state: "built", target: { ...node.wanted }, isUrgent: false, request: new AbortController(), data };
        this._upload(node);
    }

    /** Frees a node and its descendants. `work` disposes their GPU resources later, a few in each frame. */
    public unload(node: ChunkNode): void {
        this.unloadChildren(node);
        if (node.isRequested) this.committedBytes -= node.bytes;
        this._cancel(node);
        if (this._retries.forget(node)) node.load = IDLE;
        this._discard(node);
    }

    public unloadChildren(node: ChunkNode): void {
        node.isSplit = false;
        for (const child of node.children ?? []) {
            this.unload(child);
            child.children = undefined;
        }
    }

    /** Disposes and uploads chunks until the next would pass `deadline`. It always does at least one, so that loading ends. */
    public work(deadline: number): void {
        if (this.isSwapping && this._swapping.every((node) => node.load.state !== "building")) {
            for (const node of this._swapping.splice(0)) this._upload(node);
        }
        let now = performance.now();
        while (this._disposeOrUploadOne()) {
            const before = now;
            now = performance.now();
            if (now + (now - before) > deadline) return;
        }
    }

    private async _buildAsync(node: ChunkNode, isUrgent: boolean): Promise<void> {
        const target = { ...node.wanted };
        if (isUrgent) target.full = node.built.full;
        if (isUrgent && node.isSplit) target.triangles = node.built.triangles;
        const request = new AbortController();
        node.load = { state: "building", target, isUrgent, request };
        if (!node.chunk) this.committedBytes += node.bytes;
        this.building++;
        try {
            const data = await this._provider.buildAsync(node, request.signal);
            if (request.signal.aborted) return;
            // A draft keeps room in the budget for the full chunk that may have to replace it.
            const bytes = data.draft ? node.bytes : geometryBytesOf(data) + textureBytesOf(data);
            this.committedBytes += bytes - node.bytes;
            node.bytes = bytes;
            node.load = { state: "built", target, isUrgent, request, data };
            this._built.add(node);
            // Its children can then be chosen without waiting for the upload.
            if (!node.chunk) takeMeasures(node, data, target);
            this._retries.succeeded(node);
        } catch (error) {
            if (request.signal.aborted) return;
            if (!node.chunk) this.unload(node);
            node.load = FAILED;
            if (error instanceof TransientError) this._retries.failed(node);
            this._host.onError(TerrainError.From(error, "A chunk could not be built"));
        } finally {
            this.building--;
            this._host.onBuilt(node);
        }
    }

    /** Drops the node's next chunk. The changes that it was for are then due again. */
    private _cancel(node: ChunkNode): void {
        if (!("request" in node.load)) return;
        node.load.request.abort();
        node.load = IDLE;
        this._built.delete(node);
    }

    /** The next update asks for the node if it is still wanted. Roots are asked for only once, so they start here. */
    private _retry(node: ChunkNode): void {
        if (node.hasFailed) node.load = IDLE;
        if (!node.chunk && !node.parent) this.load(node);
    }

    private _discard(node: ChunkNode): void {
        if (node.chunk) {
            node.chunk.setSelected(false);
            this._discarded.push(node.chunk);
        }
        node.chunk = undefined;
        node.skirtDepth = 0;
    }

    /** Returns false if there was nothing to do. A root is uploaded first, since nothing is drawn in its place. */
    private _disposeOrUploadOne(): boolean {
        const waiting = [...this._built].filter((node) => !node.isUrgent);
        const root = waiting.find((node) => !node.parent);
        if (!root && this._discarded.length > 0) {
            const chunk = this._discarded.pop()!;
            this._count(chunk.data, -1);
            chunk.dispose();
            return true;
        }
        if (waiting.length > 0) this._upload(root ?? waiting[0]);
        return waiting.length > 0;
    }

    private _upload(node: ChunkNode): void {
        if (node.load.state !== "built") return;
        const { data, target } = node.load;
        this._built.delete(node);
        node.load = IDLE;
        takeMeasures(node, data, target);
        const replaced = node.chunk;
        if (replaced?.data.vertices === data.vertices) return replaced.refreshPages();
        this._discard(node);
        node.chunk = this._host.upload(node, data, replaced);
        this._count(data, 1);
    }

    private _count(data: ChunkData, sign: number): void {
        this.chunks += sign;
        this.geometryBytes += sign * geometryBytesOf(data);
        this.textureBytes += sign * textureBytesOf(data);
    }
}
