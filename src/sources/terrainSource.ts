import type { Ground } from "../core/ground.js";

export interface SourceContext {
    isRightHanded: boolean;
    /** Aborts when loading is cancelled or the terrain is disposed. The source then stops its workers. */
    signal: AbortSignal;
    onProgress(fraction: number, stage: string): void;
}

/** Describes some ground. It holds no resources, and any number of terrains can be made from one. */
export abstract class TerrainSource {
    /** @internal */
    public abstract _openAsync(context: SourceContext): Promise<Ground>;
}
