// The wait for full detail, with the same textures on both sides. Each case runs in a fresh page.
import { stockLook } from "./frameCases.js";
import { createOursAsync, openStageAsync, type SceneOptions } from "./lodCases.js";
import { prepareStockChunks } from "./stock.js";
import { createSoilImages, createStockMaterial } from "./stockSoils.js";

export interface Wait {
    /** Milliseconds until nothing is left to build, load or compile. */
    ready: number;
    /** Milliseconds until the first frame at full detail has been drawn too. */
    drawn: number;
}

/** With `isDefaultLook`, ours paints its eight built-in soils in place of loading the three that stock has. */
export async function waitForDetail(options: SceneOptions & { isDefaultLook?: boolean }): Promise<Wait> {
    const { map, stage } = await openStageAsync(options);
    const images = createSoilImages(map);
    const buildStock = options.contender === "chunks" ? prepareStockChunks(map) : undefined;
    const settings = options.isDefaultLook ? {} : stockLook(images);

    const start = performance.mark("measure from").startTime;
    buildStock?.(stage, createStockMaterial(images, map, stage.scene));
    const terrain = buildStock ? undefined : await createOursAsync(map, stage, settings);
    // A frame can ask for more detail. That frame then counts as part of the wait.
    for (;;) {
        await terrain?.whenSettledAsync();
        await stage.scene.whenReadyAsync(true);
        const ready = performance.now() - start;
        await stage.frameAsync();
        if (stage.counter?.triangles === 0) throw new Error("The ground was ready, and yet was not drawn.");
        if (!terrain?.stats.pending) return { ready, drawn: performance.now() - start };
    }
}
