const VIEWS = ["ground", "high"];
const ELEVATIONS = [3, 10, 45];
const OURS = { kind: "default", shadows: "whole view" };
const STOCK = { kind: "stock", shadows: "whole view" };
const UNSHADOWED = { kind: "default" };
/** Milliseconds that shadows may add to a frame in software, at 1080p on two cores. */
const MOST_COST = { ground: 100, high: 50 };

/** Ours, with its default look and a `sun`, beside stock chunks with TerrainMaterial and PCF cascades. Both have the same props. */
export async function shadowSuite(driver, table, { data }) {
    await frames(driver, table);
    await memory(driver, table, data);
    await accuracy(driver, table);
    const tasks = await driver.trace("dayAndNight", {});
    table.add("ridged", "Longest task in a day-night cycle, CPU time", "ms", tasks.taskCpu, { atMost: 8 });
    table.add("ridged", "Longest task in a day-night cycle, by the clock", "ms", tasks.taskWall);
}

async function frames(driver, table) {
    const contenders = {
        ours: OURS,
        unshadowed: UNSHADOWED,
        casting: { ...OURS, settings: { castIntoCascades: true } },
        stock: STOCK,
        alike: { ...STOCK, shadows: "as ours" },
    };
    const results = await driver.run("race", { contenders, views: VIEWS });
    for (const view of VIEWS) {
        const { ours, unshadowed, casting, stock, alike } = results[view];
        const scene = `ridged, ${view}`;
        const others = (key) => ({ stock: stock[key], "stock with our cascades": alike[key] });
        table.add(scene, "Frame with shadows", "ms", ours.frame, { others: others("frame"), timesBetter: { stock: 2 } });
        table.add(scene, "The same with castIntoCascades", "ms", casting.frame, { others: others("frame") });
        table.add(scene, "Added by shadows", "ms", ours.frame - unshadowed.frame, { atMost: MOST_COST[view] });
        table.add(scene, "Draw calls with shadows", "count", ours.drawCalls, { others: others("drawCalls"), atMost: 100 });
        table.add(scene, "The same with castIntoCascades", "count", casting.drawCalls, { atMost: 100 });
    }
    const fewer = { ours: OURS, unshadowed: UNSHADOWED, stock: STOCK };
    const webgpu = await driver.run("race", { backend: "webgpu", contenders: fewer, views: VIEWS });
    for (const view of VIEWS) {
        const { ours, unshadowed, stock } = webgpu[view];
        const target = { others: { stock: stock.frame }, timesBetter: { stock: 2 } };
        table.add(`ridged, ${view}`, "Frame with shadows, WebGPU", "ms", ours.frame, target);
        table.add(`ridged, ${view}`, "Added by shadows, WebGPU", "ms", ours.frame - unshadowed.frame, {
            atMost: MOST_COST[view],
        });
    }
}

/** Stock has its textures, and the smaller of its two sets of cascades. */
async function memory(driver, table, data) {
    const contenders = { ours: { ...OURS, settings: { nearCacheMB: 0 } }, stock: { ...STOCK, shadows: "tuned" } };
    for (const mapName of data ? ["ridged", "topology", "puget"] : ["ridged"]) {
        const { ours, stock } = await driver.run("shadowMemory", { mapName, contenders, views: VIEWS });
        const target = mapName === "ridged" ? { atMost: 64e6 } : { timesBetter: { "tuned stock": 1 } };
        table.add(mapName, "GPU memory with shadows, no near cache", "MB", ours, { others: { "tuned stock": stock }, ...target });
    }
}

async function accuracy(driver, table) {
    const measure = (contender) => driver.run("shadowAccuracy", { contender, views: VIEWS, elevations: ELEVATIONS });
    const [ours, stock] = [await measure("ours"), await measure("stock")];
    for (const view of VIEWS) {
        ELEVATIONS.forEach((elevation, index) => {
            const target = { others: { stock: stock[view][index] }, atMost: 0.01, timesBetter: { stock: 2 } };
            table.add(`ridged, ${view}`, `Sun-facing pixels wrong, sun at ${elevation}°`, "percent", ours[view][index], target);
        });
    }
}
