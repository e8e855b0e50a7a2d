import { Document, NodeIO } from "@gltf-transform/core";
import { afterAll, beforeAll } from "@jest/globals";
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { bundleCommand } from "../../scripts/bundleCommand.js";

/** Bundles the command into a scratch folder, far from any node_modules, and runs it there. */
export function useCommand() {
    const home = mkdtempSync(join(tmpdir(), "bake-"));
    const path = (...names) => join(home, ...names);
    beforeAll(() => bundleCommand(path("cli.mjs")));
    afterAll(() => rmSync(home, { recursive: true, force: true }));

    function start(...args) {
        const child = spawn(process.execPath, ["cli.mjs", ...args], { cwd: home });
        const result = { stdout: "", stderr: "" };
        for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (result[name] += text));
        const ended = new Promise<any>((resolve) => child.on("close", (code, signal) => resolve({ ...result, code, signal })));
        return { child, ended };
    }
    const run = (...args) => start(...args).ended;
    return {
        path,
        start,
        run,
        async bake(input, out, ...flags) {
            const result = await run("bake", input, "--out", out, ...flags);
            if (result.code !== 0) throw new Error(result.stderr);
            return result;
        },
        write(name, content) {
            mkdirSync(dirname(path(name)), { recursive: true });
            writeFileSync(path(name), content);
            return name;
        },
        /** Every file under a folder, with its bytes. */
        snapshot: (folder) =>
            Object.fromEntries(
                (readdirSync(path(folder), { recursive: true }) as string[]).map((name) => [
                    name,
                    statSync(path(folder, name)).isFile() ? readFileSync(path(folder, name), "base64") : "folder",
                ]),
            ),
        /** Every tile of a bake, parents first. */
        tilesOf(folder) {
            const flatten = (tile) => [
                { ...tile, bytes: new Uint8Array(readFileSync(path(folder, tile.content.uri))) },
                ...(tile.children ?? []).flatMap(flatten),
            ];
            return flatten(JSON.parse(readFileSync(path(folder, "tileset.json"), "utf8")).root);
        },
    };
}

export const hills = (x, z) => 20 + 9 * Math.sin(x / 17) * Math.cos(z / 23) + x / 20 + 0.4 * Math.sin(x * 0.9 + z * 0.4);

export function heightsOf(columns, rows, heightAt = hills) {
    return new Float32Array(columns * rows).map((_, at) => heightAt(at % columns, Math.floor(at / columns)));
}

/** A document with one buffer, and short ways to fill it. */
export function startGltf() {
    const document = new Document();
    const buffer = document.createBuffer();
    const accessor = (type, values) => document.createAccessor("", buffer).setType(type).setArray(values);
    const primitive = (positions, indices?) =>
        document
            .createPrimitive()
            .setAttribute("POSITION", accessor("VEC3", Array.isArray(positions) ? new Float32Array(positions) : positions))
            .setIndices(indices ? accessor("SCALAR", new Uint16Array(indices)) : null);
    const node = (...primitives) =>
        document.createNode().setMesh(primitives.reduce((mesh, each) => mesh.addPrimitive(each), document.createMesh()));
    /** Hills that face up. */
    const grid = (side) => {
        const positions = [...heightsOf(side, side)].flatMap((y, at) => [at % side, y, Math.floor(at / side)]);
        const corners = [...Array(side * (side - 1)).keys()].filter((at) => at % side < side - 1);
        return primitive(
            positions,
            corners.flatMap((at) => [at, at + side, at + 1, at + 1, at + side, at + side + 1]),
        );
    };
    const scene = document.createScene();
    document.getRoot().setDefaultScene(scene);
    return { document, scene, accessor, primitive, node, grid, io: new NodeIO() };
}
