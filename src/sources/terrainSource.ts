import type { Ground } from "../core/ground.js";
import type { GroundBelow } from "../core/mesh/contact.js";
import type { TerrainError } from "../core/terrainError.js";
import type { VertexLayout } from "../core/tree/chunkData.js";

export interface SourceContext {
    isRightHanded: boolean;
    soilNames: readonly string[];
    /** The terrain whose soils this one shares, for a mesh to blend into. */
    groundBelow?: GroundBelow;
    /** Aborts when loading is cancelled or the terrain is disposed. The source then stops its workers. */
    signal: AbortSignal;
    onProgress(fraction: number, stage: string): void;
    /** Runs `change` once the terrain exists, so that a failed load leaves the scene as it was. */
    onCreated(change: () => void): void;
    /** For faults after the source has opened. */
    onError(error: TerrainError): void;
}

/** Describes some ground. It holds no resources, and any number of terrains can be made from one. */
export abstract class TerrainSource {
    /** @internal Known before there is ground, so that shaders can compile meanwhile. */
    public get _layout(): VertexLayout {
        return "paged";
    }

    /** @internal */
    public abstract _openAsync(context: SourceContext): Promise<Ground>;
}
