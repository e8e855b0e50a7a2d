import { beforeAll, expect, test } from "@jest/globals";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { parseArguments } from "../../src/cli/arguments.js";
import { OutputFolder } from "../../src/cli/outputFolder.js";
import { Progress } from "../../src/cli/progress.js";
import { heightsOf, useCommand } from "./support.js";

const { path, start, run, bake, write, snapshot, tilesOf } = useCommand();

beforeAll(() => {
    write("small.r32", heightsOf(9, 9));
    write("large.r32", heightsOf(2049, 2049));
});

test("it prints help, its version and a summary", async () => {
    expect((await run("--help")).stdout).toMatch(/bake INPUT --out DIR.*--max-height METRES.*Exit codes/s);
    expect((await run("--version")).stdout.trim()).toBe(JSON.parse(fs.readFileSync("package.json", "utf8")).version);
    const { stdout, stderr } = await bake("small.r32", "a/b", "--tolerance", "0");
    expect(stdout).toMatch(/Triangles +128 .*Tiles +1\n +Levels +1\n +Size .*Positions +snapped.*Time/s);
    expect(stderr).toBe("  0% Reading the input\n");
});

test.each([
    ["", "Give a command"],
    ["cook a --out b", 'no command "cook"'],
    ["bake a", "--out DIR"],
    ["bake a b --out c", "one input file; got 2"],
    ["bake a --out --quiet", "--out needs a value"],
    ["bake a --out b --widht 3", "no option --widht"],
    ["bake a --out b --width wide", '--width must be a number; got "wide"'],
    ["bake a --out b --width -3", "--width must be a positive"],
    ["bake a --out b --min-height 5 --max-height 1", "--max-height (1) is below --min-height (5)"],
    ["bake a --out b --threads 0", "--threads must be"],
    ["bake a --out b --exact=no", "--exact takes no value"],
])("`%s` is wrong usage", (line, reason) => {
    expect(() => parseArguments(line.split(" ").filter(Boolean))).toThrow(reason);
});

test("a negative number is a value", () => {
    expect(parseArguments("bake a -o b --min-height -40".split(" "))).toMatchObject({ input: "a", out: "b", minHeight: -40 });
});

const gltf = (json) => JSON.stringify({ asset: { version: "2.0" }, ...json });
const SHORT_SPARSE = {
    buffers: [{ byteLength: 12, uri: "data:;base64,AAAAAAAAAAAAAAAA" }],
    bufferViews: [{ buffer: 0, byteLength: 12 }],
    accessors: [
        {
            count: 3,
            type: "VEC3",
            componentType: 5126,
            sparse: { count: 2, indices: { bufferView: 0, componentType: 5121 }, values: { bufferView: 0 } },
        },
    ],
};
const GIGABYTE_VIEW = {
    byteLength: 1e9,
    extensions: { EXT_meshopt_compression: { buffer: 0, byteLength: 1e6, byteStride: 4, count: 2.5e8 } },
};

test.each([
    [2, "small.r32 --flip-faces", undefined, "--flip-faces is for meshes only"],
    [3, "missing.glb", undefined, 'Cannot read "missing.glb": no such file'],
    [3, "odd.raw", "123456", "--columns"],
    [3, "nan.obj", "v 0 0 nan", "not finite"],
    [3, "cut.glb", "glTF\x02\0\0\0\0\x10\0\0\0\x08\0\0JSON{", "truncated"],
    [3, "none.gltf", '{"asset":{"version":"2.0"}}', '"none.gltf": it has no triangles'],
    [
        3,
        "past.gltf",
        '{"asset":{"version":"2.0"},"accessors":[{"bufferView":0,"type":"VEC3","componentType":5126}]}',
        "accessor 0",
    ],
    [3, "circle.gltf", '{"asset":{"version":"2.0"},"nodes":[{"children":[1]},{"children":[0]}]}', "its own ancestor"],
    [
        3,
        "vast.gltf",
        '{"asset":{"version":"2.0"},"accessors":[{"count":3e8,"type":"VEC3","componentType":5126}]}',
        "unpacks to more",
    ],
    [
        3,
        "packed.gltf",
        '{"asset":{"version":"2.0"},"buffers":[{"byteLength":8}],"bufferViews":[{"byteLength":4e9,"extensions":' +
            '{"EXT_meshopt_compression":{"buffer":0,"byteLength":8,"byteStride":4,"count":1e9}}}]}',
        "compressed buffer view 0",
    ],
    [3, "twice.gltf", gltf({ nodes: [{}, { children: [0] }, { children: [0] }] }), "node 0 has two parents"],
    [3, "sparse.gltf", gltf(SHORT_SPARSE), "accessor 0 reaches past"],
    [3, "views.gltf", gltf({ buffers: [{ byteLength: 1e6 }], bufferViews: Array(4).fill(GIGABYTE_VIEW) }), "unpacks to more"],
    [3, "far.gltf", '{"asset":{"version":"2.0"},"buffers":[{"uri":"ftp:a.bin"}]}', "not a local file"],
])("exit code %i, one line and no folder for %s", async (code, line, content, reason) => {
    const args = line.split(" ");
    if (content) write(args[0], content);
    const result = await run("bake", ...args, "--out", "never/made", "--quiet");
    expect(result).toMatchObject({ code, stdout: "", stderr: expect.stringMatching(/^error: .*\n$/) });
    expect(result.stderr).toContain(reason);
    expect(fs.existsSync(path("never"))).toBe(false);
});

test("a terminal gets a bar that fits, and is left clean", () => {
    let text = "";
    const progress = new Progress({ isTTY: true, columns: 40, write: (more) => Boolean((text += more)) });
    progress.report(0.5, "Building the levels");
    progress.finish();
    expect(text).toBe("\r[############------------]  50% Buildin\x1b[K\r\x1b[K");
});

/** Resolves once the large bake has written a tile of its own. */
async function startLarge(out) {
    const countTiles = () => fs.readdirSync(path(out), { recursive: true }).filter((name) => name.includes(".glb")).length;
    const before = countTiles();
    const running = start("bake", "large.r32", "--out", out, "--threads", "1");
    while (countTiles() === before && running.child.exitCode === null) await pause(10);
    return running;
}

test("an earlier bake outlasts a rival, an interrupt and a kill, and the next bake tidies up", async () => {
    await bake("small.r32", "out");
    const whole = snapshot("out");

    const interrupted = await startLarge("out");
    await expect(new OutputFolder(path("out"), "").openAsync()).rejects.toThrow("another bake is running");
    interrupted.child.kill("SIGINT");
    expect((await interrupted.ended).code).toBe(130);
    expect(snapshot("out")).toEqual(whole);

    const killed = await startLarge("out");
    killed.child.kill("SIGKILL");
    expect((await killed.ended).signal).toBe("SIGKILL");
    expect(snapshot("out")).toMatchObject(whole);

    expect(await bake("small.r32", "out", "--quiet")).toMatchObject({ stdout: "", stderr: "" });
    const names = Object.keys(snapshot("out"));
    expect(names).toHaveLength(Object.keys(whole).length);
    expect(names.filter((name) => name in whole)).toEqual(["tileset.json"]);
    expect(tilesOf("out")).toHaveLength(1);
});

test("a foreign tileset is refused with exit code 4", async () => {
    write("theirs/tileset.json", "{}");
    const result = await run("bake", "small.r32", "--out", "theirs");
    expect(result).toMatchObject({ code: 4, stderr: expect.stringContaining("was not written by this command") });
    expect(snapshot("theirs")).toEqual({ "tileset.json": btoa("{}") });
});

/** A bake of two tiles, without the work. Returns their paths. */
async function fill(out, input = "", meanwhile = () => {}) {
    const output = new OutputFolder(path(out), path(input));
    await output.openAsync();
    const uris = [1, 2].map((byte) => output.writeTile(Uint8Array.of(byte)));
    meanwhile();
    output.commit(Buffer.from(JSON.stringify(uris)));
    return uris.map((uri) => `${out}/${uri}`);
}

test("a file, a link, an edited tileset and one that appears midway are not overwritten", async () => {
    await expect(fill("small.r32")).rejects.toThrow("it is not a folder");
    await fill("edited");
    fs.cpSync(path("edited"), path("linked"), { recursive: true });
    fs.rmSync(path("linked/tileset.json"));
    fs.symlinkSync(path("edited/tileset.json"), path("linked/tileset.json"));
    await expect(fill("linked")).rejects.toThrow("not written by this command");
    fs.appendFileSync(path("edited/tileset.json"), " ");
    await expect(fill("edited")).rejects.toThrow("changed since");
    await expect(fill("late", "", () => write("late/tileset.json", "mine"))).rejects.toThrow("not written by this command");
    expect(fs.readFileSync(path("late/tileset.json"), "utf8")).toBe("mine");
});

test("a new bake deletes only the files that a bake wrote", async () => {
    const [stale, edited] = await fill("shared");
    const [elsewhere] = await fill("other");
    const folder = dirname(stale);
    const theirs = ["shared/a.glb", "shared/tiles-0123456789ab/bake.json", `${folder}/7-0123456789abcdef.glb`, edited, "outside"];
    for (const name of theirs) write(name, "mine");
    fs.symlinkSync(path(dirname(elsewhere)), path(dirname(elsewhere).replace("other", "shared")));
    const record = JSON.parse(fs.readFileSync(path(folder, "bake.json"), "utf8"));
    write(`${folder}/bake.json`, JSON.stringify({ ...record, files: ["../../outside"], name: "../.." }));

    const [input, next] = await fill("shared");
    await fill("shared", input);
    for (const name of theirs) expect(fs.readFileSync(path(name), "utf8")).toBe("mine");
    expect([stale, next, input, elsewhere].map((name) => fs.existsSync(path(name)))).toEqual([false, false, true, true]);
});
