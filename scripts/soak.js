// Usage: npm run soak [-- --minutes N --seed N --fps N SOURCE...]
// Plays at random on each source, in a process of its own and on a NullEngine. It fails if anything is logged or reported, or
// if memory does not stay flat.
import { build } from "esbuild";
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { bundleCommand } from "./bundleCommand.js";
import { compare } from "./soak/flatness.js";
import { hillsOf, SOURCES, TILES_SIDE } from "./soak/sources.js";

/** Minutes beyond its time after which a run is taken to hang. */
const PATIENCE = 5;

const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
        minutes: { type: "string", default: "10" },
        seed: { type: "string", default: "1" },
        fps: { type: "string", default: "20" },
    },
});
const plan = Object.fromEntries(Object.entries(values).map(([name, text]) => [name, Number(text)]));
const names = positionals.length > 0 ? positionals : Object.keys(SOURCES);
if (!names.every((name) => Object.hasOwn(SOURCES, name)) || !Object.values(plan).every((value) => value > 0)) {
    console.error(`--minutes, --seed and --fps take positive numbers, and the sources are ${Object.keys(SOURCES).join(", ")}.`);
    process.exit(2);
}

mkdirSync(".cache", { recursive: true });
const folder = mkdtempSync(".cache/soak-");
process.on("exit", () => rmSync(folder, { recursive: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
const player = join(folder, "player.mjs");
await build({ entryPoints: ["scripts/soak/player.js"], outfile: player, bundle: true, format: "esm", platform: "node" });
if (names.includes("tiles")) {
    const [command, input] = ["cli.mjs", "hills.r32"].map((name) => join(folder, name));
    await bundleCommand(command);
    writeFileSync(input, hillsOf(TILES_SIDE).heights);
    execFileSync(process.execPath, [command, "bake", input, "--out", join(folder, "tiles"), "--quiet"]);
}

async function soakAsync(name) {
    const child = fork(player, [JSON.stringify({ ...plan, name, folder })], {
        execArgv: ["--expose-gc"],
        silent: true,
        timeout: (plan.minutes + PATIENCE) * 60_000,
    });
    let [logged, result] = [""];
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (logged += text));
    child.on("message", (message) => (result = message));
    const [code, signal] = await once(child, "close");

    const rows = result ? compare(result.samples) : [];
    const faults = rows.filter((row) => !row.isFlat).map((row) => `${row.name} grew`);
    if (logged) faults.push(`it logged:\n${logged.slice(0, 2000)}`);
    if (code !== 0 || !result) faults.push(`it ended with ${signal ?? `code ${code}`}`);
    const done = Object.entries(result?.counts ?? {}).map(([action, count]) => `${count} ${action}`);
    console.log(`\n${name}: ${faults.length > 0 ? `FAILED: ${faults.join("; ")}` : "passed"}\n${done.join(", ")}`);
    console.table(Object.fromEntries(rows.map(({ name, early, late, limit }) => [name, { early, late, limit }])));
    return faults.length === 0;
}

console.log(`Soaking ${names.join(", ")} for ${plan.minutes} min, with seed ${plan.seed}, at up to ${plan.fps} frames a second.`);
process.exitCode = (await Promise.all(names.map(soakAsync))).every(Boolean) ? 0 : 1;
