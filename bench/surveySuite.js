import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";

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
    const results = new Map();
    const measure = (input) => {
        const text = JSON.stringify(input);
        if (!results.has(text)) {
            const output = execFileSync(process.execPath, [`${outdir}/surveyCases.js`, text], { encoding: "utf8" });
            results.set(text, JSON.parse(output.trim().split("\n").at(-1)));
            process.stderr.write(`survey ${text} ${JSON.stringify(results.get(text))}\n`);
        }
        return results.get(text);
    };

    const rows = [...Object.entries(INPUTS), ...(data ? filesIn(data) : [])].map(([scene, { input, samples }]) => {
        const gap = (side) => Math.abs(Math.log(side ** 2 / samples));
        const [side] = TUNED_SIDES.toSorted((a, b) => gap(a) - gap(b));
        const [name, like] = samples
            ? [`ridged ${side}²`, ridged(side, 1).input]
            : ["island, seed 1", { kind: "island", seed: 1 }];
        const [ours, tuned] = [measure(input), measure(like)];
        const distanceIn = (key) => Math.max(ours[key], LEAST_MS) / Math.max(tuned[key], LEAST_MS);
        const distance = Math.max(...Object.keys(MEASURES).map(distanceIn));
        return { scene, name, ours, tuned, distance };
    });
    for (const { scene, name, ours, tuned } of rows.sort((a, b) => b.distance - a.distance)) {
        for (const [key, label] of Object.entries(MEASURES))
            table.add(scene, `${label}, CPU time`, "ms", ours[key], { others: { [name]: tuned[key] } });
    }
}
