import { build } from "esbuild";
import { execFile } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";

const MEASURES = { firstGround: "First ground", settled: "Settled", queries: "Queries", edit: "An edit", save: "A save" };
/** Sides of the ridged map that the other suites were tuned on. */
const TUNED_SIDES = [33, 257, 513, 1025, 2049];
/** A time below this is mostly noise, and counts as this. */
const LEAST_MS = 20;

const grid = (kind, columns, rows) => ({ input: { kind, columns, rows }, samples: columns * rows });
const ridged = (side, seed) => ({ input: { kind: "ridged", side, seed }, samples: side ** 2 });
const INPUTS = {
    "ridged 1025², seed 8191": ridged(1025, 8191),
    "island, seed 4242": { input: { kind: "island", seed: 4242 } },
    "island, seed 90210": { input: { kind: "island", seed: 90210 } },
    "flat 1025²": grid("flat", 1025, 1025),
    "noise 1025²": grid("noise", 1025, 1025),
    "3 × 3": grid("noise", 3, 3),
    "16385 × 17": grid("waves", 16385, 17),
};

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

/** Inputs that nobody tuned to, in CPU time, each beside a tuned one of about its size. The farthest from it comes first. */
export async function surveySuite(_driver, table, { data }) {
    const outdir = `.cache/benchSurvey${process.pid}`;
    process.on("exit", () => rmSync(outdir, { recursive: true, force: true }));
    await build({
        entryPoints: ["bench/surveyCases.ts"],
        bundle: true,
        splitting: true,
        format: "esm",
        platform: "node",
        outdir,
    });
    const rows = [...Object.entries(INPUTS), ...(data ? filesIn(data) : [])].map(([scene, { input, samples }]) => ({
        scene,
        input,
        ...tunedLike(samples),
    }));
    const resultOf = await measureAsync(
        `${outdir}/surveyCases.js`,
        rows.flatMap(({ input, tuned }) => [input, tuned]),
    );
    const timeOf = (input, key) => Math.max(resultOf(input)[key], LEAST_MS);
    const distanceOf = ({ input, tuned }) =>
        Math.max(...Object.keys(MEASURES).map((key) => timeOf(input, key) / timeOf(tuned, key)));
    for (const { scene, input, name, tuned } of rows.sort((a, b) => distanceOf(b) - distanceOf(a))) {
        for (const [key, label] of Object.entries(MEASURES))
            table.add(scene, `${label}, CPU time`, "ms", resultOf(input)[key], { others: { [name]: resultOf(tuned)[key] } });
    }
}

function tunedLike(samples) {
    if (!samples) return { name: "island, seed 1", tuned: { kind: "island", seed: 1 } };
    const gap = (side) => Math.abs(Math.log(side ** 2 / samples));
    const [side] = TUNED_SIDES.toSorted((a, b) => gap(a) - gap(b));
    return { name: `ridged ${side}²`, tuned: ridged(side, 1).input };
}

/** Each input once, and two at a time, since each process counts its own CPU time. Returns a way to look the results up. */
async function measureAsync(script, inputs) {
    const waiting = [...new Set(inputs.map((input) => JSON.stringify(input)))];
    const results = new Map();
    const workAsync = async () => {
        for (let text = waiting.shift(); text; text = waiting.shift()) {
            process.stderr.write(`survey ${text}\n`);
            const { stdout } = await promisify(execFile)(process.execPath, [script, text]);
            results.set(text, JSON.parse(stdout.trim().split("\n").at(-1)));
        }
    };
    await Promise.all([workAsync(), workAsync()]);
    return (input) => results.get(JSON.stringify(input));
}
