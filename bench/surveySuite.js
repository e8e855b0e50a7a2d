import { build } from "esbuild";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { bundleScript } from "../scripts/bundleScript.js";
import { openBakeAsync, runNodeAsync } from "./bakeCommand.js";

const MEASURES = { firstGround: "First ground", settled: "Settled", queries: "Queries", edit: "An edit", save: "A save" };
/** Sides of the ridged map that the other suites were tuned on. */
const TUNED_SIDES = [33, 257, 513, 1025, 2049];
/** A time below this is mostly noise, and is rounded up to it. */
const LEAST_MS = 20;

const grid = (kind, columns, rows, seed) => ({ input: { kind, columns, rows, seed }, samples: columns * rows });
const ridged = (side, seed) => grid("ridged", side, side, seed);
const INPUTS = {
    "ridged 1025², seed 8191": ridged(1025, 8191),
    "island, seed 4242": { input: { kind: "island", seed: 4242 } },
    "island, seed 90210": { input: { kind: "island", seed: 90210 } },
    "flat 1025²": grid("flat", 1025, 1025),
    "noise 1025²": grid("noise", 1025, 1025),
    "3 × 3": grid("noise", 3, 3),
    "16385 × 17": grid("waves", 16385, 17),
};
/** Also run through the script build, beside the modules. */
const SCRIPTED = ["ridged 1025², seed 8191", "island, seed 4242", "3 × 3"];

/** The files that the folder's expected.json lists, with no more options than a user would have to give. Decoders' test images are left out. */
function filesIn(folder) {
    const { heightmaps } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
    const files = Object.entries(heightmaps).filter(([name]) => !name.includes("pngsuite/"));
    return files.map(([name, { encoding, channelsEqual, width, height }]) => {
        const options = {
            encoding: /Terrain-RGB|Terrarium/.exec(encoding)?.[0].toLowerCase() ?? (channelsEqual === false ? "red" : undefined),
            ...(name.endsWith(".exr") && { minHeight: 0, maxHeight: 0.15 * width }),
            ...(name.endsWith(".r32") && { columns: width }),
        };
        return [
            basename(name),
            { input: { kind: "file", path: resolve(folder, name), options, columns: width }, samples: width * height },
        ];
    });
}

/**
 * Measures the CPU time of inputs that the code was not tuned for, each beside a tuned input of about its size. Each input and
 * interface gets a row for the measure that differs most, and the largest differences come first.
 */
export async function surveySuite(_driver, table, { data }) {
    const folder = resolve(`.cache/benchSurvey${process.pid}`);
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    const { modules, script, bake } = await openInterfacesAsync(folder);
    const pairs = [...Object.entries(INPUTS), ...(data ? filesIn(data) : [])].flatMap(([scene, { input, samples }]) => {
        const { name, tuned } = tunedLike(samples);
        return [
            { scene, name, runs: [modules(input), modules(tuned)], measures: MEASURES },
            samples && { scene, name, runs: [bake(input), bake(tuned)], measures: { cpu: "The bake command" } },
            SCRIPTED.includes(scene) && {
                scene: `${scene}, script build`,
                name: "modules",
                runs: [script(input), modules(input)],
                measures: MEASURES,
            },
        ].filter(Boolean);
    });
    // Two at a time, since each process counts its own CPU time.
    const rows = [];
    const workAsync = async () => {
        for (let pair = pairs.shift(); pair; pair = pairs.shift()) {
            const [ours, other] = [await pair.runs[0](), await pair.runs[1]()];
            const distanceOf = (key) => Math.max(ours[key], LEAST_MS) / Math.max(other[key], LEAST_MS);
            const [key] = Object.keys(pair.measures).sort((a, b) => distanceOf(b) - distanceOf(a));
            rows.push({ ...pair, label: pair.measures[key], times: [ours[key], other[key]], distance: distanceOf(key) });
        }
    };
    await Promise.all([workAsync(), workAsync()]);
    for (const { scene, label, name, times } of rows.sort((a, b) => b.distance - a.distance))
        table.add(scene, label, "ms", times[0], { others: { [name]: times[1] } });
}

/** For each interface, a call that takes an input and gives a run of it. A run measures only the first time that it is called. */
async function openInterfacesAsync(folder) {
    const bundle = { bundle: true, format: "esm", platform: "node" };
    await build({ ...bundle, entryPoints: ["bench/surveyCases.ts", "bench/surveyInputs.ts"], splitting: true, outdir: folder });
    await bundleScript(`${folder}/terrain.cjs`);
    const setup = (plugin) => {
        plugin.onResolve({ filter: /^@babylonjs|\/src\/index\.js$/ }, () => ({ path: "BABYLON", namespace: "global" }));
        plugin.onLoad({ filter: /./, namespace: "global" }, () => ({
            contents: "module.exports = { ...BABYLON, ...BABYLON_TERRAIN };",
        }));
    };
    await build({
        ...bundle,
        entryPoints: ["bench/surveyCases.ts"],
        outfile: `${folder}/scripted.js`,
        banner: { js: `globalThis.BABYLON = (await import("babylonjs")).default; await import("./terrain.cjs");` },
        plugins: [{ name: "globals", setup }],
    });
    const bakeAsync = await openBakeAsync(folder);
    const { gridOf } = await import(`${folder}/surveyInputs.js`);
    const bakeInputAsync = (input) => {
        if (input.kind === "file") return bakeAsync(input.path, ...flagsOf(input.options));
        const { heights, width } = gridOf(input);
        const path = `${folder}/${Object.values(input).join("-")}.r32`;
        writeFileSync(path, heights);
        return bakeAsync(path, ...flagsOf({ width, columns: input.columns }));
    };
    return {
        modules: once((input) => runNodeAsync(`${folder}/surveyCases.js`, JSON.stringify(input))),
        script: once((input) => runNodeAsync(`${folder}/scripted.js`, JSON.stringify(input))),
        bake: once(bakeInputAsync),
    };
}

function once(measureAsync) {
    const results = {};
    return (input) => () => (results[JSON.stringify(input)] ??= measureAsync(input));
}

function flagsOf(options) {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    return given.map(([name, value]) => `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}=${value}`);
}

function tunedLike(samples) {
    if (!samples) return { name: "island, seed 1", tuned: { kind: "island", seed: 1 } };
    const gap = (side) => Math.abs(Math.log(side ** 2 / samples));
    const [side] = TUNED_SIDES.toSorted((a, b) => gap(a) - gap(b));
    return { name: `ridged ${side}²`, tuned: ridged(side, 1).input };
}
