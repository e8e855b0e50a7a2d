export const VIEWS = ["ground", "corner", "high"];
const STOCK = { chunks: "stock chunks", ground: "stock ground" };

/** Loads a contender afresh for each view. */
export async function worstOfViews(driver, map, contender, views = VIEWS, settings = {}) {
    const results = [];
    for (const view of views) results.push(await driver.run("load", { map, view, contender, settings }));
    return worstOf(results);
}

/** The median of one measure over several results. */
export function medianOf(results, key) {
    return results.map((result) => result[key]).sort((a, b) => a - b)[results.length >> 1];
}

/** The worst of each measure, and the median time to first ground. */
export function worstOf(results) {
    const worst = Object.fromEntries(
        Object.keys(results[0]).map((key) => [key, Math.max(...results.map((result) => result[key]))]),
    );
    return { ...worst, firstGround: medianOf(results, "firstGround") };
}

/** Ours beside the two stock terrains. The targets are for the ridged map; the real files are reported. */
export async function lodSuite(driver, table, { data }) {
    for (const map of data ? ["ridged", "topology", "puget"] : ["ridged"]) {
        const ours = await worstOfViews(driver, map, "ours");
        // The stock ground is one mesh, so it costs the same in every view.
        const stock = {
            chunks: await worstOfViews(driver, map, "chunks"),
            ground: await worstOfViews(driver, map, "ground", ["high"]),
        };
        const row = (measure, unit, key, target) => {
            const others = Object.fromEntries(Object.entries(STOCK).map(([contender, name]) => [name, stock[contender][key]]));
            table.add(map, measure, unit, ours[key], { others, ...(map === "ridged" && target) });
        };
        row("Triangles drawn", "count", "triangles", { atMost: 200e3 });
        row("Draw calls", "count", "drawCalls", { atMost: 64 });
        row("Geometry on the GPU", "MB", "geometryBytes", { atMost: 7e6 });
        row("All GPU memory", "MB", "allBytes", { atMost: 64e6 });
        row("Heap beyond the heights, with workers", "MB", "heap", { atMost: 64e6 });
        row("Time to first ground", "ms", "firstGround", { timesBetter: { "stock chunks": 2, "stock ground": 10 } });

        const both = async (name) => [
            await driver.run(name, { map, view: "ground", contender: "ours" }),
            await driver.run(name, { map, view: "ground", contender: "chunks" }),
        ];
        const pair = (measure, unit, key, [mine, theirs], atMost) =>
            table.add(map, measure, unit, mine[key], {
                others: { [STOCK.chunks]: theirs[key] },
                ...(map === "ridged" && { atMost }),
            });
        const [selection, outline] = [await both("select"), await both("outline")];
        pair("Selection and culling, a frame", "ms", "time", selection, 0.2);
        pair("Allocation in them, a frame", "B", "bytes", selection, 0);
        pair("Crack pixels", "count", "cracks", outline, 0);
        pair("Outline against the full mesh", "px", "outline", outline, 2);
        const tasks = await driver.trace("stream", { map, view: "ground" });
        table.add(map, "Longest task while streaming, CPU time", "ms", tasks.taskCpu, map === "ridged" ? { atMost: 8 } : {});
        table.add(map, "Longest task while streaming, by the clock", "ms", tasks.taskWall);
    }
}

/** The five seeds with the most triangles among the first 30, each searched from 1,176 views, and the view that needed them. */
const WORST_SEEDS = [
    { seed: 28, from: [-1356, 308, 1356], to: [-648, 308, 648] },
    { seed: 10, from: [1424, 373, -170], to: [424, 373, -170] },
    { seed: 8, from: [-454, 397, 1356], to: [-454, 97, 356] },
    { seed: 30, from: [1349, 431, -1349], to: [642, 431, -642] },
    { seed: 22, from: [-1580, 493, 1580], to: [-874, 493, 874] },
];

/** One seed does not stand for all ridged ground. */
export async function seedsSuite(driver, table) {
    const results = [];
    for (const { seed, from, to } of WORST_SEEDS)
        results.push(await driver.run("worstView", { map: `ridged 2049 ${seed}`, view: "ground", worst: [from, to] }));
    const worst = worstOf(results);
    table.add("ridged, worst of five seeds", "Triangles drawn", "count", worst.triangles, { atMost: 200e3 });
    table.add("ridged, worst of five seeds", "Geometry on the GPU", "MB", worst.geometryBytes, { atMost: 7e6 });
}

/** A level's change should move fewer pixels than a frame of the flight does. */
export async function switchesSuite(driver, table) {
    for (const clearance of [20, 350]) {
        const { switches, worst, motion } = await driver.run("levelSwitches", {
            map: "ridged",
            view: "ground",
            stops: 50,
            clearance,
        });
        const scene = `ridged, ${switches} switches at 50 m/s, ${clearance} m up`;
        for (const part of ["outline", "light"]) {
            table.add(scene, `Pixels in a million that change in ${part}, worst`, "count", 1e6 * worst[part], {
                others: { "one frame's motion": 1e6 * motion[part] },
                timesBetter: { "one frame's motion": 1 },
            });
        }
    }
}
