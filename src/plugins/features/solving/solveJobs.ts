// What passes between the main thread and the features' worker. The worker answers each message with its result, or with the tiles
// of ground that it needs in order to go on.
import type { EditTile } from "../../../core/heightfield/heightEdits.js";
import type { StackedLayers } from "../../../core/heightfield/layers/heightLayer.js";
import type { Lattice } from "../../../core/heightfield/lattice.js";
import type { Solution, Solved, Spec } from "../model/featureKind.js";

/** The most tiles that one solver may read. They take 128 MB. */
export const MAX_TILES_READ = 32_768;

export interface SolveJob {
    readonly id: string;
    readonly spec: Spec;
    /** With this, the job finds a lake's shore. */
    readonly solution?: Solution;
    readonly neighbours: readonly Solved[];
    readonly tributaries?: readonly Spec[];
}

export interface JobGround {
    readonly lattice: Lattice;
    /** Changes when the source does. The worker then forgets the source's heights. */
    readonly sourceRevision: number;
}

/** The tiles of `EDIT_TILE`² samples that a solver has read. */
export interface TileReads {
    /** By `keyOfTile`, in rising order. */
    readonly keys: readonly number[];
    /** A checksum of the source's heights in each, by which a save notices that its source has changed. */
    readonly checksums: Uint16Array;
}

export interface TileRequest {
    readonly keys: readonly number[];
    /** Those among them whose source heights the worker does not have. */
    readonly sourceKeys: readonly number[];
}

/** The answer to a request, in the order of its keys. */
export interface TileSupply {
    readonly sources: readonly Float32Array[];
    readonly tiles: readonly { readonly sculpting: EditTile | undefined; readonly layers: StackedLayers }[];
}

/** It has a solution, or else the reason why the solver refused the feature. */
export interface SolveResult {
    readonly solution?: Solution;
    readonly refusal?: string;
    readonly reads: TileReads;
}

export type SolveStep = { readonly request: TileRequest } | SolveResult;

export const NO_READS: TileReads = { keys: [], checksums: new Uint16Array() };

/** A 16-bit hash of a tile's heights. Every NaN counts alike, since their bits differ between machines. */
export function checksumOfTile(heights: Float32Array): number {
    const words = new Int32Array(heights.buffer, heights.byteOffset, heights.length);
    let hash = 0;
    for (let at = 0; at < heights.length; at++) {
        hash = Math.imul(hash ^ (Number.isNaN(heights[at]) ? -1 : words[at]), 0x9e3779b1);
        hash ^= hash >>> 15;
    }
    return hash & 0xffff;
}
