import { layOutAtlas } from "../core/soil/atlasLayout.js";
import type { AtlasTile } from "../core/soil/atlasTile.js";
import type { SoilAtlas } from "../material/soilAtlas.js";
import type { SoilWorker } from "../workers/soil.worker.js";
import { runOnceAsync } from "../workers/workerPool.js";
import { toPngUrl } from "./pngUrl.js";

const SIDE = 128;
const made = new WeakMap<SoilAtlas, string[]>();

/** Returns a soil's thumbnail as a data URL. The first call starts making them all, and until then the result is undefined. */
export function thumbnailOf(atlas: SoilAtlas, index: number, signal: AbortSignal): string | undefined {
    if (!made.has(atlas)) {
        const layout = layOutAtlas(1, SIDE, 1, 4 * SIDE);
        made.set(atlas, []);
        runOnceAsync<SoilWorker, AtlasTile[]>("soil", { signal, workersUrl: atlas._workersUrl }, (worker) =>
            Promise.all(atlas._recipes.map((recipe) => worker.buildTile(recipe, layout, false))),
        ).then(
            (tiles) =>
                made.set(
                    atlas,
                    tiles.map(({ albedoHeight }) => toPngUrl(albedoHeight[0], layout.width, layout.height, SIDE)),
                ),
            () => signal.aborted && made.delete(atlas),
        );
    }
    return made.get(atlas)![index];
}
