import type { Remote } from "comlink";
import type { TilesetInfo } from "../core/formats/tiles/tileset.js";
import type { MeshNode } from "../core/mesh/meshData.js";
import type { BakeWorker } from "./bake.worker.js";
import script from "../workers/embedded/bake.js";
import comlink from "../workers/embedded/comlink.js";
import { startNodeThread } from "../workers/nodeThread.js";
import { WorkerPool } from "../workers/workerPool.js";
import type { BakeOptions } from "./arguments.js";

export interface BakeContext {
    options: BakeOptions;
    /** Stops the workers. */
    signal: AbortSignal;
    onProgress(fraction: number, stage: string): void;
    writeTile(bytes: Uint8Array): TileFile;
}

export interface TileFile {
    uri: string;
    bytes: number;
}

export interface BakedNode extends MeshNode, TileFile {
    readonly children: readonly BakedNode[];
}

/** A hierarchy whose tiles are all on disk. */
export interface Baked extends TilesetInfo {
    root: BakedNode;
    triangles: number;
    tolerance?: number;
    /** The precision in metres of the input's 32-bit floats. It is set only if that is coarser than the tiles' own precision. */
    inputSpacing?: number;
    /** Set if the triangles may be wound the wrong way, or if `--up z` has made a wall of them. */
    oddFacing?: "down" | "inwards" | "sideways";
}

export function openBakePool(
    { options, signal }: BakeContext,
    setUp?: (worker: Remote<BakeWorker>) => Promise<unknown>,
): WorkerPool<BakeWorker> {
    return new WorkerPool<BakeWorker>({ start: () => startNodeThread(comlink + script), setUp, size: options.threads, signal });
}
