import { reviewShaders } from "../babylon/compilation.js";
import type { CacheCover } from "../material/chunkShading.js";
import type { SceneChunk } from "../rendering/sceneChunk.js";
import type { GroundPatch } from "./groundPatch.js";
import type { PageTable } from "./pageTable.js";

/** A shader that can both read the cache and blend pays only where the cache serves this share of its pixels. */
export const LEAST_SHARE = 0.4;

/** What the cameras need of one chunk, and how much of that the cache holds. */
export class ChunkPlan {
    /** The patches of the top level. Undefined until they have been made for the terrain's present scale. */
    public roots: GroundPatch[] | undefined;
    /** The pages that are needed, each before those within it, and the pixels that read each as their finest. */
    public readonly patches: GroundPatch[] = [];
    public readonly pixels: number[] = [];
    /** Pixels on ground that is too steep or too close for any page. */
    public livePixels = 0;
    public allPixels = 0;
    /** The last frame in which it was in view. */
    public plannedAt = -1;
    public cover: CacheCover = "none";
    /** It has been drawn with the shader for a partial cover, which is therefore ready whenever a page is missing. */
    public canFallBack = false;

    public constructor(public readonly chunk: SceneChunk) {}

    public get isWorthCaching(): boolean {
        return this.livePixels < (1 - LEAST_SHARE) * this.allPixels;
    }

    public clear(): void {
        this.patches.length = 0;
        this.pixels.length = 0;
        this.livePixels = 0;
        this.allPixels = 0;
    }

    /** With no table, nothing is cached. A frozen material must be told when the chunk needs another shader. */
    public chooseCover(table: PageTable | undefined, isFrozen: boolean): void {
        const cover = table ? this._coverBy(table) : "none";
        const isCompiling = cover !== "none" && !this.canFallBack;
        if (isFrozen && (cover !== this.cover || isCompiling)) this.chunk.meshes.forEach(reviewShaders);
        this.cover = cover;
    }

    private _coverBy(table: PageTable): CacheCover {
        let served = 0;
        let isWhole = this.livePixels < 1 && this.canFallBack;
        for (let index = 0; index < this.patches.length; index++) {
            if (table.find(this.patches[index])) served += this.pixels[index];
            else isWhole = false;
        }
        if (served <= LEAST_SHARE * this.allPixels) return "none";
        return isWhole ? "whole" : "part";
    }
}
