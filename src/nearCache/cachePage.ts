import { CACHE_TOP_LEVEL, CACHE_TOP_METRES } from "../material/blocks/cacheReads.js";

/** A square of ground. Its corner lies at its column and row times its side, along the terrain's axes, in world metres. */
export interface CachePage {
    readonly level: number;
    readonly column: number;
    readonly row: number;
}

/** World metres along the side of a page. */
export function pageMetres(level: number): number {
    return CACHE_TOP_METRES / (1 << (CACHE_TOP_LEVEL - level));
}
