const VIEW_DISTANCE = 2048;
/** The ground at the origin is at 16 m. */
const [EYE, HIGH] = [18, 230];
/** With every block exact, only views this small are measured. The result is extrapolated linearly to the full area. */
const EXACT_DISTANCES = [192, 512];
const ALL_EXACT = "no LOD or LOG (extrapolated)";
const PEER = "greedy-mesher";

/** Adds the processor time that the page and its workers take, which other work on the machine does not lengthen. */
async function withProcessorTime(page, call) {
    const session = await page.context().browser().newBrowserCDPSession();
    const read = async () => (await session.send("SystemInfo.getProcessInfo")).processInfo;
    const before = new Map((await read()).map(({ id, cpuTime }) => [id, cpuTime]));
    const result = await call();
    const spent = (await read())
        .filter(({ type }) => type === "renderer")
        .map(({ id, cpuTime }) => cpuTime - (before.get(id) ?? 0));
    return { ...result, processor: 1000 * Math.max(...spent) };
}

async function worstOfViews(driver, options) {
    const views = [];
    for (const altitude of [EYE, HIGH]) views.push(await driver.run("voxelView", { altitude, ...options }, withProcessorTime));
    return Object.fromEntries(Object.keys(views[0]).map((key) => [key, Math.max(...views.map((view) => view[key]))]));
}

async function addView(driver, table) {
    const turned = await worstOfViews(driver, { viewDistance: VIEW_DISTANCE, turns: true });
    const ours = await worstOfViews(driver, { viewDistance: VIEW_DISTANCE });
    const exact = [];
    for (const viewDistance of EXACT_DISTANCES)
        exact.push(await driver.run("voxelView", { viewDistance, altitude: EYE, blockPixels: 0.001 }, withProcessorTime));
    const [small, large] = exact;
    const share = (Math.PI * VIEW_DISTANCE ** 2 - small.exactArea) / (large.exactArea - small.exactArea);
    const others = (key) => ({ [ALL_EXACT]: small[key] + share * (large[key] - small[key]) });
    const scene = "voxels, 2,048 m";
    table.add(scene, "Draw calls, worst heading", "count", turned.mostDraws, { others: others("drawCalls"), atMost: 150 });
    table.add(scene, "Geometry on the GPU", "MB", ours.geometryBytes, { others: others("geometryBytes"), atMost: 80e6 });
    table.add(scene, "Geometry after a full turn", "MB", turned.turnedBytes, { atMost: 80e6 });
    table.add(scene, "Heap, with workers", "MB", Math.max(turned.heap, turned.turnedHeap), { atMost: 300e6 });
    table.add(scene, "Time to the horizon", "ms", ours.horizon);
    table.add(scene, "Time to fill the view", "ms", ours.filled, { others: others("filled"), timesBetter: { [ALL_EXACT]: 20 } });
    table.add(scene, "Processor time to fill it", "ms", ours.processor, { others: others("processor") });

    const doubled = await worstOfViews(driver, { viewDistance: 2 * VIEW_DISTANCE });
    for (const [measure, key] of [
        ["Draw calls", "drawCalls"],
        ["Geometry", "geometryBytes"],
        ["Time to fill", "filled"],
        ["Processor time", "processor"],
    ]) {
        table.add("voxels, 4,096 m", `${measure} against 2,048 m`, "times", doubled[key] / ours[key], { atMost: 1.4 });
    }
}

async function addPlay(driver, table) {
    const dig = await driver.run("voxelDig", { viewDistance: VIEW_DISTANCE, altitude: EYE });
    table.add("voxels, 60 Hz", "Frames until a dug block is gone, worst", "count", dig.frames, { atMost: 3 });
    const flight = await driver.run("voxelFlight", { viewDistance: VIEW_DISTANCE, altitude: HIGH });
    const scene = "voxels, 6 km at 300 m/s";
    table.add(scene, `Frames without ground, of ${flight.frames}`, "count", flight.framesWithoutGround, { atMost: 0 });
    table.add(scene, "Largest block under the camera, in metres", "count", flight.largestBlock);
    table.add(scene, "Peak geometry", "MB", flight.geometryBytes);
}

async function addMeshing(driver, table) {
    const { ours, peer, woven, ourQuads, peerQuads } = await driver.run("voxelMeshing", {});
    const scene = "voxels, a 64³ chunk";
    table.add(scene, "Meshing, quads only", "µs", ours, { others: { [PEER]: peer }, timesBetter: { [PEER]: 4 } });
    table.add(scene, "Quads", "count", ourQuads, { others: { [PEER]: peerQuads } });
    table.add(scene, "Meshing with occlusion, to woven triangles", "µs", woven);
}

/** Each step is compared with the one before it. */
async function addSavings(driver, table) {
    let before;
    for (const [name, side, lod, log] of [
        ["exact", 64, 0, 0],
        ["LOD 3", 64, 3, 0],
        ["LOD 3, LOG 3", 64, 3, 3],
        ["LOD 3, LOG 3, merged", 512, 3, 3],
    ]) {
        const result = await driver.run("voxelSquare", { width: 512, side, lod, log });
        for (const [measure, unit, key] of [
            ["Time to build", "ms", "time"],
            ["Geometry", "MB", "bytes"],
            ["Meshes", "count", "meshes"],
        ]) {
            table.add(`voxels, 512 m square: ${name}`, measure, unit, result[key], {
                others: before && { [before.name]: before[key] },
            });
        }
        before = { name, ...result };
    }
}

export async function voxelSuite(driver, table) {
    for (const add of [addView, addPlay, addMeshing, addSavings]) await add(driver, table);
}
