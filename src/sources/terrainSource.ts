import type { Ground } from "../core/ground.js";
import type { TerrainError } from "../core/terrainError.js";

export interface SourceContext {
    isRightHanded: boolean;
    /** Aborts when loading is cancelled or the terrain is disposed. The source then stops its workers. */
    signal: AbortSignal;
    onProgress(fraction: number, stage: string): void;
    /** For faults after the source has opened. */
    onError(error: TerrainError): void;
}

/** Describes some ground. It holds no resources, and any number of terrains can be made from one. */
export abstract class TerrainSource {
    /** @internal */
    public abstract _openAsync(context: SourceContext): Promise<Ground>;
}
