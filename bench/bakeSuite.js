import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, statSync } from "node:fs";
import { bundleCommand } from "../scripts/bundleCommand.js";

/** Vertices along a side of the chapter's mesh, and of one with ten times the triangles. */
const CHAPTER = 549;
const TENFOLD = 1734;
const REPORT_USAGE = "data:text/javascript,process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))";

export async function bakeSuite(_driver, table) {
    const folder = `.cache/benchBake${process.pid}`;
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    await bundleCommand(`${folder}/cli.js`);
    const outfile = `${folder}/cases.js`;
    await build({ entryPoints: ["bench/bakeCases.ts"], bundle: true, format: "esm", packages: "external", outfile });
    const lastLine = (...args) => {
        process.stderr.write(`${args.slice(args.indexOf(REPORT_USAGE) + 2).join(" ")}\n`);
        return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }).trim().split("\n").at(-1));
    };
    const run = (name, options) => lastLine(outfile, name, JSON.stringify(options));
    const bake = (input, ...flags) => {
        const out = `${folder}/out`;
        const start = performance.now();
        const usage = lastLine("--import", REPORT_USAGE, `${folder}/cli.js`, "bake", input, "--out", out, "--quiet", ...flags);
        const time = performance.now() - start;
        const files = readdirSync(out, { recursive: true }).map((name) => statSync(`${out}/${name}`));
        rmSync(out, { recursive: true });
        const cpu = usage.userCPUTime + usage.systemCPUTime;
        return {
            time,
            cpu,
            memory: usage.maxRSS * 1024,
            bytes: files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0),
        };
    };

    const ours = run("ours", { side: CHAPTER });
    const stock = run("babylon", { side: CHAPTER, levels: ours.levels });
    for (const [measure, key] of [
        ["by the clock", "wall"],
        ["CPU time", "cpu"],
    ]) {
        table.add("chapter mesh", `Building ${ours.levels} levels, ${measure}`, "ms", ours[key], {
            others: { "mesh.simplify": stock[key] },
            timesBetter: { "mesh.simplify": 2 },
        });
    }

    const compare = (scene, small, larger, large, growth, diskTarget) => {
        table.add(scene, "Bake time", "ms", small.time);
        table.add(scene, "Bake, peak memory", "MB", small.memory);
        table.add(scene, "On disk, all levels", "MB", small.bytes, { atMost: diskTarget });
        // "About" allows a fifth more.
        table.add(larger, "Bake time, against that", "times", large.time / small.time, { atMost: 1.2 * growth });
        table.add(larger, "CPU time, against that", "times", large.cpu / small.cpu, { atMost: 1.2 * growth });
        table.add(larger, "Peak memory, against that", "times", large.memory / small.memory, { atMost: growth });
    };
    const [mesh, tenfold] = [CHAPTER, TENFOLD].map((side) => {
        run("writeMesh", { side, path: `${folder}/input.glb` });
        return bake(`${folder}/input.glb`);
    });
    compare("chapter mesh", mesh, "10× the triangles", tenfold, 10, 7e6);
    const [map, sixteenfold] = [1025, 4097].map((side) => {
        run("writeHeightmap", { side, path: `${folder}/input.r32` });
        return bake(`${folder}/input.r32`, "--width", String(2 * (side - 1)));
    });
    compare("ridged 1025²", map, "ridged 4097², 16× the samples", sixteenfold, 16);
}
