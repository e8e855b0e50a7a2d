import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import type { WorkerOptions } from "../../workers/workerScripts.js";

export interface VertexOcclusionOptions extends WorkerOptions {
    /** The terrain whose ground also shades the prop, where the prop now stands. Its `workersUrl` is the default. */
    terrain?: TerrainSystem;
    /**
     * Stands the prop on level ground at y = 0 in place of the terrain's, as `addScatter` will. Default: true for a model that
     * a scatter layer already uses, and otherwise false.
     */
    levelGround?: boolean;
}
