const THIN = "thin instances";

/** Woods with impostors, beside culled tiles of thin instances that use the model's own levels of detail. */
export async function woodsSuite(driver, table) {
    const views = await driver.run("woodsRace", { trees: 50_000, views: ["ground", "corner"] });
    for (const [view, { bare, ours, thin }] of Object.entries(views)) {
        const scene = `50,000 trees, ${view}`;
        table.add(scene, "Frame", "ms", ours, { others: { [THIN]: thin }, timesBetter: { [THIN]: 2 } });
        table.add(scene, "Of that, the trees", "ms", ours - bare, {
            others: { [THIN]: thin - bare },
            timesBetter: { [THIN]: 2 },
        });
    }

    const drive = await driver.run("woodsDrive", { trees: 150_000 });
    const row = (measure, unit, key, target) => table.add("150,000 trees, and rocks", measure, unit, drive[key], target);
    row("Objects loaded", "count", "objects");
    row("Objects drawn, shadows included", "count", "drawn");
    row("More draw calls, under a low sun", "count", "drawCalls", { atMost: 57 });
    row("More main thread, a moving frame", "ms", "time", { atMost: 1 });
    row("Of that, culling and uploading", "ms", "gatherTime");
    row("More main thread for one box that casts, instead", "ms", "boxTime");
    row("Main thread with no objects", "ms", "bareTime");
    row("Main memory", "MB", "bytes");
}
