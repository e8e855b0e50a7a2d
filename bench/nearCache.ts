import type { Scene } from "@babylonjs/core/scene.js";
import type { TerrainSystem } from "../src/index.js";
import { contextOf } from "./context.js";
import { pause } from "./stage.js";

/** Updates with no fill, after which the cache counts as full. It takes in only one new chunk in each. */
const QUIET_UPDATES = 30;

/** Brings the cache of near ground to where a second of play would, without the cost of drawing those frames. */
export async function fillCacheAsync({ scene }: { scene: Scene }, terrain: TerrainSystem): Promise<void> {
    const engine = scene.getEngine();
    const { nearCache } = contextOf(terrain);
    if (terrain.nearCacheMB === 0) return;
    await nearCache.loadAsync();
    const runFrameAsync = async (work: () => void): Promise<void> => {
        engine.beginFrame();
        work();
        engine.endFrame();
        while (!engine.areAllEffectsReady()) await pause(4);
    };
    for (let quiet = 0; quiet < QUIET_UPDATES; quiet++) {
        await runFrameAsync(() => nearCache.update());
        if (nearCache.cache!.filledPages > 0) quiet = 0;
    }
    // Chunks take two shaders in turn, and each is compiled in one frame and drawn with in the next.
    for (let frame = 0; frame < 4; frame++) await runFrameAsync(() => scene.render());
}
