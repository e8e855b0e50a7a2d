import { worstOfViews } from "./lodSuite.js";

export async function scaleSuite(driver, table) {
    const small = await worstOfViews(driver, "ridged", "ours");
    const large = await worstOfViews(driver, "ridged 8193", "ours");
    const scene = "ridged 8193², 16 km";
    table.add(scene, "Time to first ground", "ms", large.firstGround, { atMost: 1000 });
    table.add(scene, "Draw calls", "count", large.drawCalls, { atMost: 100 });
    table.add(scene, "All GPU memory", "MB", large.allBytes, { atMost: 256e6 });
    table.add(scene, "Views over the default budget", "count", large.overBudget, { atMost: 0 });
    table.add(scene, "GPU memory against 2049²", "times", large.allBytes / small.allBytes, { atMost: 2 });
    table.add(scene, "Frame time against 2049²", "times", large.frame / small.frame, { atMost: 2 });

    const unculled = await worstOfViews(driver, "ridged", "ours", ["ground", "corner"], { occlusionCulling: false });
    const culled = await worstOfViews(driver, "ridged", "ours", ["ground", "corner"]);
    for (const [measure, unit, key] of [
        ["Triangles", "count", "triangles"],
        ["Frame", "ms", "frame"],
    ]) {
        table.add("ridged, low views", `${measure} with occlusion culling`, unit, culled[key], {
            others: { without: unculled[key] },
        });
    }

    const island = await driver.run("island", {});
    table.add("default island", "Time to first ground", "ms", island.firstGround, { atMost: 1000 });
    table.add("default island", "Time to full detail", "ms", island.settled);

    const endless = await driver.run("generation", {});
    const others = { "all exact (computed)": endless.whole };
    table.add("endless, 16 km", "Samples generated", "count", endless.samples, {
        others,
        timesBetter: { "all exact (computed)": 50 },
    });
    table.add("endless, 16 km", "Time to full detail", "ms", endless.settled, { atMost: 4750 });
    table.add("endless, 16 km", "Triangles drawn", "count", endless.triangles);
    table.add("endless, 16 km", "Draw calls", "count", endless.drawCalls);

    const flight = await driver.trace("flight", {});
    const name = "30 km at 300 m/s";
    table.add(name, `Frames without ground, of ${flight.frames}`, "count", flight.framesWithoutGround, { atMost: 0 });
    table.add(name, "Peak GPU memory, second half", "MB", flight.secondHalf, {
        others: { "first half": flight.firstHalf },
        atMost: 1.1 * flight.firstHalf,
    });
    table.add(name, "Heap at the end, with workers", "MB", flight.heap);
    table.add(name, "Longest task, CPU time", "ms", flight.taskCpu, { atMost: 8 });
    table.add(name, "Longest task, by the clock", "ms", flight.taskWall);
}
