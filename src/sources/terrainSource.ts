import type { EditQueue } from "../core/edit/editQueue.js";
import type { HeightmapFile } from "../core/formats/heightmapFile.js";
import type { HeightmapOptions } from "../core/formats/options.js";
import type { Ground } from "../core/ground/ground.js";
import type { HeightArray } from "../core/heightGrid.js";
import type { GroundBelow } from "../core/mesh/contact.js";
import type { MeshOrigin, RawMesh } from "../core/mesh/meshData.js";
import type { OffsetMap } from "../core/offsets/offsetMap.js";
import type { TerrainError } from "../core/terrainError.js";
import type { VertexLayout } from "../core/tree/chunkData.js";
import type { WorkerOptions } from "../workers/workerScripts.js";
import type { GeneratorControl } from "./generatorControl.js";

/** A source as a save holds it. Options are as the source's constructor takes them, less any code. */
export type SavedSource =
    | {
          kind: "heightmap";
          input: string | Uint8Array | HeightArray | (string | HeightmapFile)[];
          fileName?: string;
          /** 1 for a file that is read as version 0.2.0 read it. */
          reader?: number;
          options: HeightmapOptions & { cellSize?: number; offsets?: OffsetMap };
      }
    | { kind: "procedural" | "voxel"; options: object; hasCode: boolean; generator: number }
    | { kind: "mesh"; meshes: RawMesh[]; origin?: MeshOrigin; options: { tileMap?: string } }
    | { kind: "async"; options: object }
    | { kind: "tiles"; url: string; options: object };

export interface SourceContext extends WorkerOptions {
    /** Every source calls this once, with the way to describe itself for a save. */
    describe(describeSource: () => SavedSource): void;
    isRightHanded: boolean;
    /** A generated source calls this once. */
    offerGenerator(control: GeneratorControl): void;
    edits: EditQueue;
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
    /** Set for a heightmap file that version 0.2.0 saved, which is read as it was then. */
    isFirstReader?: boolean;
    /** Given for a save, which opens without a soil map that cannot be read. */
    onMissing?(error: TerrainError): void;
}

/** Describes some ground. It holds no resources, and any number of terrains can be made from one. */
export abstract class TerrainSource {
    /** Keeps any other object from passing for a source, in TypeScript. */
    declare protected readonly _brand: never;

    /** @internal Known before there is ground, so that shaders can compile meanwhile. */
    public get _layout(): VertexLayout {
        return "paged";
    }

    /** @internal */
    public abstract _openAsync(context: SourceContext): Promise<Ground>;
}
