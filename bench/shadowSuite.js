const VIEWS = ["ground", "high"];
const ELEVATIONS = [3, 10, 45];
const OURS = { kind: "default", shadows: "whole view" };
const STOCK = { kind: "stock", shadows: "whole view" };

/** Ours, with its default look and a `sun`, beside stock chunks with TerrainMaterial and PCF cascades. Both have the same props. */
export async function shadowSuite(driver, table) {
    await frames(driver, table);
    await accuracy(driver, table);
    const tasks = await driver.trace("dayAndNight", {});
    table.add("ridged", "Longest task in a day-night cycle, CPU time", "ms", tasks.taskCpu, { atMost: 8 });
    table.add("ridged", "Longest task in a day-night cycle, by the clock", "ms", tasks.taskWall);
}

async function frames(driver, table) {
    const contenders = {
        ours: OURS,
        casting: { ...OURS, settings: { castIntoCascades: true } },
        stock: STOCK,
        alike: { ...STOCK, shadows: "as ours" },
    };
    const results = await driver.run("race", { contenders, views: VIEWS });
    for (const view of VIEWS) {
        const { ours, casting, stock, alike } = results[view];
        const scene = `ridged, ${view}`;
        const others = (key) => ({ stock: stock[key], "stock with our cascades": alike[key] });
        table.add(scene, "Frame with shadows", "ms", ours.frame, { others: others("frame"), timesBetter: { stock: 2 } });
        table.add(scene, "The same with castIntoCascades", "ms", casting.frame, { others: others("frame") });
        table.add(scene, "Draw calls with shadows", "count", ours.drawCalls, { others: others("drawCalls"), atMost: 100 });
        table.add(scene, "The same with castIntoCascades", "count", casting.drawCalls, { atMost: 100 });
    }
    const webgpu = await driver.run("race", { backend: "webgpu", contenders: { ours: OURS, stock: STOCK }, views: VIEWS });
    for (const view of VIEWS) {
        const { ours, stock } = webgpu[view];
        const target = { others: { stock: stock.frame }, timesBetter: { stock: 2 } };
        table.add(`ridged, ${view}`, "Frame with shadows, WebGPU", "ms", ours.frame, target);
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
