const STOCK = "stock ground";

/** Adds the main thread's CPU time, in milliseconds, between each pair of the case's marks. */
export async function withCpuTime(page, call, spans = ["idle", "drag"]) {
    const browser = page.context().browser();
    await browser.startTracing(page, { categories: ["blink.user_timing"] });
    const result = await call();
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    const clockAt = (mark) => traceEvents.find(({ name }) => name === mark).tts / 1000;
    const times = Object.fromEntries(spans.map((span) => [span, clockAt(`${span} to`) - clockAt(`${span} from`)]));
    if (!(times.idle > 0)) throw new Error("The trace has no clock for the main thread.");
    return { ...result, ...times };
}

export async function editSuite(driver, table) {
    const stock = await driver.run("dragStock", { map: "ridged 1025" });
    for (const map of ["ridged 1025", "ridged 8193"]) {
        const { dabs, idle, drag, frames, slowFrames } = await driver.run("dragBrush", { map }, withCpuTime);
        const rival = map === "ridged 1025" && { others: { [STOCK]: stock }, timesBetter: { [STOCK]: 20 } };
        table.add(map, "Main thread, a 20 m dab of a drag", "ms", (drag - idle) / dabs, { atMost: 2, ...rival });
        table.add(map, "Frames until a dab shows, median", "count", frames, { atMost: 3 });
        table.add(map, "Frames until a dab shows, 95th percentile", "count", slowFrames, { atMost: 3 });
    }
    const mesh = "600,000-triangle mesh";
    const { dabs, idle, drag, wait, slowWait, firstWait } = await driver.run("dragOnMesh", {}, withCpuTime);
    table.add(mesh, "Main thread, a 20 m dab of a drag", "ms", (drag - idle) / dabs, { atMost: 4 });
    table.add(mesh, "Until a dab shows, median", "ms", wait, { atMost: 100 });
    table.add(mesh, "Until a dab shows, 95th percentile", "ms", slowWait, { atMost: 100 });
    table.add(mesh, "Until the very first dab shows", "ms", firstWait, {});
}
