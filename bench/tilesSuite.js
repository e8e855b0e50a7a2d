import { Document, NodeIO } from "@gltf-transform/core";
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { bundleCommand } from "../scripts/bundleCommand.js";
import { serveFolders } from "../scripts/pages.js";

const VIEWER = "3d-tiles-renderer";
const RUNS = 3;
const SHARED = { "access-control-allow-origin": "*", "cross-origin-resource-policy": "cross-origin" };

/** Bakes the chapter's mesh with the command, into `folder`/tiles, and returns its positions. */
async function bakeChapter(folder) {
    const module = resolve(folder, "chapterMesh.mjs");
    await build({ entryPoints: ["bench/chapterMesh.ts"], bundle: true, format: "esm", outfile: module });
    const { positions, indices } = (await import(pathToFileURL(module))).chapterMesh();
    const document = new Document();
    const buffer = document.createBuffer();
    const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
    // glTF winds triangles the other way.
    const primitive = document
        .createPrimitive()
        .setAttribute("POSITION", accessor("VEC3", positions))
        .setIndices(accessor("SCALAR", indices.reverse()));
    document.createScene().addChild(document.createNode().setMesh(document.createMesh("chapter").addPrimitive(primitive)));
    const [input, command] = [join(folder, "chapter.glb"), join(folder, "command.mjs")];
    await new NodeIO().write(input, document);
    await bundleCommand(command);
    execFileSync(process.execPath, [command, "bake", input, "--out", join(folder, "tiles")], { stdio: ["ignore", 2, 2] });
    return positions;
}

/** Near the ground in the middle, and then over two opposite corners, so that each jump needs new tiles. */
function viewsOver(positions) {
    const over = (x, z, lift) => {
        let top = -Infinity;
        for (let at = 0; at < positions.length; at += 3) {
            if (Math.hypot(positions[at] - x, positions[at + 2] - z) < 10) top = Math.max(top, positions[at + 1]);
        }
        return [x, top + lift, z];
    };
    const ground = over(-664, -538, 2);
    return [[ground, [949, ground[1], 1265]], ...[-1, 1].map((side) => [over(1518 * side, -1518 * side, 60), [0, 150, 0]])];
}

export async function tilesSuite(driver, table) {
    const folder = `.cache/benchTiles${process.pid}`;
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    const views = viewsOver(await bakeChapter(folder));
    const tiles = join(folder, "tiles");
    const files = readdirSync(tiles, { recursive: true }).map((name) => statSync(join(tiles, name)));
    const bytes = files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0);
    table.add("tiles", "On disk, all levels", "MB", bytes, { atMost: 7e6 });

    const server = await serveFolders({ "/": folder, "/meshopt/": "node_modules/meshoptimizer" }, SHARED);
    const options = {
        url: `${server.origin}/tiles/tileset.json`,
        decoderUrl: `${server.origin}/meshopt/meshopt_decoder.cjs`,
        views,
    };
    const results = { plain: [], soils: [], viewer: [] };
    try {
        for (let run = 0; run < RUNS; run++) {
            for (const contender in results) results[contender].push(await driver.run("streamTiles", { contender, ...options }));
        }
    } finally {
        server.close();
    }
    const median = (contender, key) => results[contender].map((run) => run[key]).sort((a, b) => a - b)[RUNS >> 1];
    for (const [contender, scene] of [
        ["plain", "tiles, one colour"],
        ["soils", "tiles, built-in soils"],
    ]) {
        const row = (measure, unit, key, times) =>
            table.add(scene, measure, unit, median(contender, key), {
                others: { [VIEWER]: median("viewer", key) },
                ...(times && contender === "plain" && { timesBetter: { [VIEWER]: times } }),
            });
        row("Update, a frame", "µs", "update", 2);
        row("Time to settle, from an empty scene", "ms", "fromNothing", 2);
        row("Time to settle, after a jump", "ms", "afterJump", 2);
        row("Triangles drawn", "count", "triangles");
        row("Geometry on the GPU", "MB", "geometryBytes", 1);
    }
}
