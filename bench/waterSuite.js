const FULL_SIZE = "full-size WaterMaterial";
const VIEWS = { beach: "from a beach", bay: "from 50 m", air: "from 2 km" };

/** What the sea adds to a frame, beside Babylon's WaterMaterial with the terrain in its reflection and refraction. */
export async function waterSuite(driver, table, { gpu }) {
    const contenders = ["dry", "ours", "low", "WaterMaterial", FULL_SIZE];
    const results = await driver.run("water", { views: Object.keys(VIEWS), contenders, rounds: gpu ? 9 : 5 });
    for (const [view, place] of Object.entries(VIEWS)) {
        const added = (name, key) => results[view][name][key] - results[view].dry[key];
        const row = (measure, unit, name, key, target) =>
            table.add(`water, ${place}`, measure, unit, added(name, key), {
                others: { WaterMaterial: added("WaterMaterial", key) },
                ...target,
            });
        row("More time a frame", "ms", "ours", "frame", { timesBetter: { WaterMaterial: 2 } });
        row("More time a frame, beside targets as large as the screen", "ms", "ours", "frame", {
            others: { [FULL_SIZE]: added(FULL_SIZE, "frame") },
            timesBetter: { [FULL_SIZE]: 2 },
        });
        row("More time a frame, low preset", "ms", "low", "frame");
        row("More draw calls", "count", "ours", "drawCalls", { atMost: 6 });
        row("More GPU memory", "MB", "ours", "bytes", { atMost: 8e6 });
    }
}
