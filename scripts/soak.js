// Plays at random on each source, in a page of its own in Chromium. It fails if anything is logged or reported, or if memory
// does not stay flat.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { parseArgs } from "node:util";
import { bundleCommand } from "./bundleCommand.js";
import { launchChromium } from "./chromium.js";
import { bundlePage, serveFolders } from "./pages.js";
import { compare } from "./soak/flatness.js";
import { hillsOf, SOURCES, TILES_SIDE } from "./soak/sources.js";
import { openTabAsync } from "./soak/tab.js";

/** Samples of memory: a multiple of four. */
const SAMPLES = 8;
const LEAST_ACTIONS = 100;
/** Minutes beyond its time after which a run is taken to hang. */
const PATIENCE = 10;
/** Isolation lets a page measure its workers' memory. */
const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
const USAGE = `npm run soak -- [${Object.keys(SOURCES).join("] [")}] [--minutes 10] [--seed 1] [--fps 20] [--webgpu] [--gpu] [--snapshots FOLDER]
  --webgpu     use WebGPU; without it, WebGL2
  --gpu        use the machine's GPU; without it, rendering is in software
  --snapshots  write an early and a late heap snapshot of each page, to compare in Chrome's DevTools`;

const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
        minutes: { type: "string", default: "10" },
        seed: { type: "string", default: "1" },
        fps: { type: "string", default: "20" },
        webgpu: { type: "boolean" },
        gpu: { type: "boolean" },
        snapshots: { type: "string" },
    },
});
const [minutes, seed, fps] = [values.minutes, values.seed, values.fps].map(Number);
const backend = values.webgpu ? "webgpu" : "webgl2";
const names = positionals.length > 0 ? positionals : Object.keys(SOURCES);
if (!names.every((name) => Object.hasOwn(SOURCES, name)) || ![minutes, seed, fps].every((value) => value > 0)) {
    console.error(USAGE);
    process.exit(2);
}

mkdirSync(".cache", { recursive: true });
const folder = mkdtempSync(".cache/soak-");
process.on("exit", () => rmSync(folder, { recursive: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
await bundlePage("scripts/soak/player.js", folder);
if (names.includes("tiles")) {
    const [command, input] = ["cli.mjs", "hills.r32"].map((name) => join(folder, name));
    await bundleCommand(command);
    writeFileSync(input, hillsOf(TILES_SIDE).heights);
    execFileSync(process.execPath, [command, "bake", input, "--out", join(folder, "tiles"), "--quiet"]);
}
const server = await serveFolders({ "/": folder, "/havok/": "node_modules/@babylonjs/havok/lib/esm" }, ISOLATED);
const browser = await launchChromium({
    gpu: values.gpu,
    args: [
        "--enable-blink-features=ForceEagerMeasureMemory",
        "--disable-gpu-watchdog",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
});

async function playAsync(name, tab) {
    await tab.call("startAsync", { name, backend, seed, fps });
    const samples = [];
    const start = performance.now();
    let counts;
    while (samples.length < SAMPLES) {
        counts = await tab.call("playAsync", start + ((samples.length + 1) * minutes * 60_000) / SAMPLES - performance.now());
        samples.push(await tab.measureAsync());
        if (values.snapshots && [SAMPLES / 2 - 1, SAMPLES].includes(samples.length)) {
            await tab.snapshotAsync(join(values.snapshots, `${name}-${samples.length}.heapsnapshot`));
        }
    }
    await tab.call("stop");
    return { rows: compare(samples), counts };
}

async function soakAsync([name, tab]) {
    const hang = pause((minutes + PATIENCE) * 60_000, { error: new Error("It hung.") }, { ref: false });
    const { rows = [], counts = {}, error } = await Promise.race([playAsync(name, tab).catch((error) => ({ error })), hang]);
    const faults = rows.filter((row) => !row.isFlat).map((row) => `${row.name} grew`);
    if (tab.logged.size > 0) faults.push(`it logged:\n${[...tab.logged].join("\n").slice(0, 4000)}`);
    if (counts.actions < LEAST_ACTIONS) faults.push("it did too little to tell: give it more minutes, or fewer sources");
    if (error) faults.push(`it stopped: ${error.message}`);
    const done = Object.entries(counts).map(([action, count]) => `${count} ${action}`);
    console.log(`\n${name}: ${faults.length > 0 ? `FAILED: ${faults.join("; ")}` : "passed"}\n${done.join(", ")}`);
    console.table(Object.fromEntries(rows.map(({ name, early, late, limit }) => [name, { early, late, limit }])));
    return faults.length === 0;
}

console.log(`Soaking ${names.join(", ")} on ${backend} for ${minutes} min, with seed ${seed}, at up to ${fps} frames a second.`);
const tabs = [];
for (const name of names) tabs.push([name, await openTabAsync(browser, server.origin)]);
process.exitCode = (await Promise.all(tabs.map(soakAsync))).every(Boolean) ? 0 : 1;
await browser.close();
server.close();
