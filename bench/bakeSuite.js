import { build } from "esbuild";
import { rmSync } from "node:fs";
import { openBakeAsync, runNodeAsync } from "./bakeCommand.js";

/** Vertices along a side of the mesh from Pintér's GPU Pro 2 chapter, and of one with ten times the triangles. */
const CHAPTER = 549;
const TENFOLD = 1734;

export async function bakeSuite(_driver, table) {
    const folder = `.cache/benchBake${process.pid}`;
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    const bakeAsync = await openBakeAsync(folder);
    const outfile = `${folder}/cases.js`;
    await build({ entryPoints: ["bench/bakeCases.ts"], bundle: true, format: "esm", packages: "external", outfile });
    const runAsync = (name, options) => runNodeAsync(outfile, name, JSON.stringify(options));
    const makeAndBakeAsync = async (writer, side, name, ...flags) => {
        await runAsync(writer, { side, path: `${folder}/${name}` });
        return bakeAsync(`${folder}/${name}`, ...flags);
    };

    const ours = await runAsync("ours", { side: CHAPTER });
    const stock = await runAsync("babylon", { side: CHAPTER, levels: ours.levels });
    for (const [measure, key] of [
        ["by the clock", "wall"],
        ["CPU time", "cpu"],
    ]) {
        table.add("600,000 triangles", `Building ${ours.levels} levels, ${measure}`, "ms", ours[key], {
            others: { "mesh.simplify": stock[key] },
            timesBetter: { "mesh.simplify": 2 },
        });
    }

    const compare = (scene, small, larger, large, growth, diskTarget) => {
        table.add(scene, "Bake time", "ms", small.time);
        table.add(scene, "Bake, peak memory", "MB", small.memory);
        table.add(scene, "On disk, all levels", "MB", small.bytes, { atMost: diskTarget });
        // The target is approximate, so 20% more still passes.
        table.add(larger, "Bake time, against that", "times", large.time / small.time, { atMost: 1.2 * growth });
        table.add(larger, "CPU time, against that", "times", large.cpu / small.cpu, { atMost: 1.2 * growth });
        table.add(larger, "Peak memory, against that", "times", large.memory / small.memory, { atMost: growth });
    };
    const meshAsync = (side) => makeAndBakeAsync("writeMesh", side, "input.glb");
    compare("600,000 triangles", await meshAsync(CHAPTER), "10× the triangles", await meshAsync(TENFOLD), 10, 7e6);
    const mapAsync = (side) => makeAndBakeAsync("writeHeightmap", side, "input.r32", "--width", String(2 * (side - 1)));
    compare("ridged 1025²", await mapAsync(1025), "ridged 4097², 16× the samples", await mapAsync(4097), 16);
}
