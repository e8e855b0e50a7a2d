// Also runs in the benchmark page, so it imports nothing of Node's.
export const ENGINES = { webgl2: "WebGL2", webgpu: "WebGPU" };
const VIEWS = { ground: "eye height", high: "from above" };
/** Our default. */
const ANISOTROPY = 4;
const CONTENDERS = {
    ours: { kind: "default", shadows: "whole view" },
    "no cache": { kind: "default", shadows: "whole view", settings: { nearCacheMB: 0 } },
    "low preset": { kind: "default", shadows: "whole view", settings: { preset: "low" } },
    stock: { kind: "stock", shadows: "whole view" },
    "tuned stock": { kind: "stock", shadows: "tuned", settings: { anisotropy: ANISOTROPY } },
};

/** The whole frame, with soils and shadows and a moving camera, beside stock Babylon at the same pixel error. */
export async function frameSuite(driver, table, { gpu, backends = Object.keys(ENGINES) }) {
    for (const backend of backends) {
        // In software a round takes a quarter of a minute, and varies little.
        const options = { backend, contenders: CONTENDERS, views: Object.keys(VIEWS), rounds: gpu ? 9 : 3 };
        const results = await driver.run("race", options);
        for (const [view, place] of Object.entries(VIEWS)) addRows(table, `${place}, ${ENGINES[backend]}`, results[view]);
    }
}

function addRows(table, scene, { ours, "no cache": live, "low preset": low, ...stock }) {
    const others = (key) => Object.fromEntries(Object.entries(stock).map(([name, result]) => [name, result[key]]));
    table.add(scene, "Frame", "ms", ours.frame, { others: others("frame"), timesBetter: { stock: 2, "tuned stock": 4 } });
    table.add(scene, "Frame, no near cache", "ms", live.frame, { others: others("frame") });
    table.add(scene, "Frame, low preset", "ms", low.frame, { others: { default: ours.frame } });
    if (Number.isNaN(ours.bytes)) return;
    table.add(scene, "Draw calls", "count", ours.drawCalls, { others: others("drawCalls") });
    table.add(scene, "GPU memory", "MB", ours.bytes, { others: others("bytes") });
    table.add(scene, "GPU memory, no near cache", "MB", live.bytes, { others: others("bytes") });
    table.add(scene, "GPU memory, low preset", "MB", low.bytes, { others: { default: ours.bytes } });
}
