import type { HeightField } from "./heightfield/heightField.js";
import type { Area, SoilPlan } from "./soil/soilPlan.js";
import type { ChunkData } from "./tree/chunkData.js";
import type { ChunkNode } from "./tree/chunkNode.js";
import type { Point } from "./tree/view.js";

/** The true surface, which queries read. Coordinates are in the terrain's own space. */
export interface ExactSurface {
    /** NaN off the terrain, over a hole, or where the data is not exact yet. */
    heightAt(x: number, z: number): number;
    /** Writes the upward normal, of any length. Returns false where `heightAt` gives NaN. */
    normalAt(x: number, z: number, result: Point): boolean;
    /** Index of the soil with the most weight; -1 where `heightAt` gives NaN. */
    soilAt(x: number, z: number): number;
    isExactAt(x: number, z: number): boolean;
    /** Metres round a camera within which it is worth keeping the ground exact. */
    readonly cameraRadius: number;
    /** Only on ground that is not exact everywhere. Keeps a column of it exact until the hold is released. */
    hold?(): Hold;
}

/** A claim on exact data. */
export interface Hold {
    moveTo(x: number, z: number, radius: number): void;
    /** Resolves when all within the radius is exact, or the hold is released. */
    whenReadyAsync(): Promise<void>;
    readonly isReady: boolean;
    release(): void;
}

/** One kind of ground, as the rest of the library sees it. */
export interface Ground {
    readonly surface: ExactSurface;
    /** Metres from a camera beyond which nothing is drawn. */
    readonly viewDistance: number;
    /** How many builds it pays to have under way at once. */
    readonly concurrency: number;
    /** What it covers, seen from above; undefined if it is endless. */
    readonly area: Area | undefined;
    /** Only on ground with one height at each place, whose shadow can be swept. */
    readonly heightField?: HeightField;
    /** A few thousand heights from all over it, to suit the default soils to. */
    sampleHeightsAsync(): Promise<Float32Array>;
    /** Must be called before the first build. Nodes built before a later call keep the old soils until they are built again. */
    setSoilPlan(plan: SoilPlan): void;
    /** The roots to hold for viewers at these points. It is the same array for as long as they do not change. */
    rootsAround(viewers: readonly Point[]): readonly ChunkNode[];
    /** New nodes for the children of a built node that is no leaf. */
    childrenOf(node: ChunkNode): ChunkNode[];
    buildAsync(node: ChunkNode, signal: AbortSignal): Promise<ChunkData>;
    dispose(): void;
}
