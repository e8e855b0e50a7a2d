import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainSystem, type TerrainOptions } from "../src/index.js";
import type { World } from "./worlds.js";

/**
 * Turns worlds into terrains. Several may load at once, and one cancels the earlier ones only when it succeeds. So a bad file
 * does not stop the world that was loading when it was dropped.
 */
export class TerrainLoader {
    /** The oldest first. */
    private readonly _loads: AbortController[] = [];

    public constructor(
        private readonly _scene: Scene,
        private readonly _options: Pick<TerrainOptions, "sun" | "onProgress"> = {},
    ) {}

    public cancelAll(): void {
        for (const load of this._loads.splice(0)) load.abort();
    }

    /** Resolves to undefined if the load was cancelled. The signal in the result aborts when a later load takes over. */
    public async loadAsync(
        making: World | Promise<World>,
    ): Promise<{ terrain: TerrainSystem; world: World; signal: AbortSignal } | undefined> {
        const load = new AbortController();
        const { signal } = load;
        this._loads.push(load);
        try {
            const world = await making;
            const terrain = await this._createAsync(world, signal).finally(world.onLoaded);
            await buildAsync(world, terrain, signal);
            for (const earlier of this._loads.splice(0, this._loads.indexOf(load))) earlier.abort();
            return { terrain, world, signal };
        } catch (error) {
            if (signal.aborted) return undefined;
            throw error;
        }
    }

    private _createAsync({ source, soils, rules, save, scatterMesh }: World, signal: AbortSignal): Promise<TerrainSystem> {
        const options = { ...this._options, signal };
        if (save) return TerrainSystem.ParseAsync(save, this._scene, "", { ...options, scatterMesh, allowGraph: false });
        return TerrainSystem.CreateAsync("terrain", { ...options, source, soils, rules }, this._scene);
    }
}

/** The terrain is hidden meanwhile, since the last world is still on show. It is disposed if this fails or is cancelled. */
async function buildAsync(world: World, terrain: TerrainSystem, signal: AbortSignal): Promise<void> {
    if (!world.buildAsync) return;
    try {
        terrain.setEnabled(false);
        await world.buildAsync(terrain);
        signal.throwIfAborted();
        terrain.setEnabled(true);
    } catch (error) {
        terrain.dispose();
        throw error;
    }
}
