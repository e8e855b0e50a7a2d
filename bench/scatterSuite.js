/** Three layers, with two meshes each and shadows, under a moving camera. */
export async function scatterSuite(driver, table) {
    const result = await driver.run("scatter", {});
    const row = (measure, unit, key, target) => table.add("scatter", measure, unit, result[key], target);
    row("Objects in the world", "count", "objects");
    row("Objects drawn, shadows included", "count", "drawn");
    row("More draw calls", "count", "drawCalls", { atMost: 40 });
    row("More main thread, a moving frame", "ms", "time", { atMost: 1 });
    row("Of that, culling, fading and uploading", "ms", "gatherTime");
    row("More main thread, with no software rendering beside it", "ms", "timeAlone", { atMost: 1 });
    row("Of that, culling, fading and uploading, likewise", "ms", "gatherTimeAlone");
    row("Allocation, a still frame", "B", "garbage", { atMost: 0 });
    row("Memory", "MB", "bytes");
}
