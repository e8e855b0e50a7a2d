// scripts/checkPackage.js runs this on a git URL, or on another Babylon.
import { afterAll, afterEach, beforeAll, describe, expect, test } from "@jest/globals";
import { build } from "esbuild";
import { encode as encodePng } from "fast-png";
import { encode as encodeJpeg } from "jpeg-js";
import { spawn } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { serveFolders } from "../../scripts/pages.js";
import { useBrowser, watchPage } from "../support/browser.js";
import { installAsync, shellAsync } from "./install.js";
import { measureBabylonAsync } from "./babylonSize.js";

/** Gzipped bytes that a heightmap game may download beyond Babylon, its workers included. */
const SIZE_CEILINGS = { heightmapGame: 159_000, pureGame: 120_000 };
const HOME = realpathSync(mkdtempSync(join(tmpdir(), "terrain-consumer-")));
const INSTALLED = `${HOME}/node_modules/babylon-terrain-system`;
const VITE = resolve("node_modules/vite/bin/vite.js");
const ICON = '<!doctype html><link rel="icon" href="data:,">';
const JPEG = [...encodeJpeg({ width: 16, height: 16, data: new Uint8Array(1024).fill(40) }, 100).data];
const PNG = [...encodePng({ width: 16, height: 16, data: new Uint8Array(256).fill(40), channels: 1 })];
const WEBP = [...readFileSync("__tests__/formats/pictures/lossy.webp")];
const HEIGHTS = { file: 40, function: 12, module: 23, worker: 34 };
const { PACKAGE_FROM: from, PACKAGE_BABYLON: babylon } = process.env;

const node = (script, args = "") => shellAsync(`node "${resolve(script)}" ${args}`, HOME);
/** The JSON that a script prints last, after Babylon's greeting. */
const reportOfAsync = async (script, args?) => JSON.parse((await node(`${HOME}/${script}`, args)).trim().split("\n").at(-1));
const closers = [];

beforeAll(() => installAsync(HOME, { from, babylon }), 900_000);
afterEach(() => closers.splice(0).forEach((close) => close()));
afterAll(() => rmSync(HOME, { recursive: true, force: true }));

const session = useBrowser({ "/": HOME }, { opensPage: false });

async function openAsync(origin, path = "/") {
    session.problems = watchPage(session.page, origin);
    await session.page.goto(origin + path);
}

/** Opens a folder of the consumer's as a site of its own. */
async function openSiteAsync(folder, headers = {}, path = "/") {
    const { origin, close } = await serveFolders({ "/": `${HOME}/${folder}` }, headers);
    closers.push(close);
    await openAsync(origin, path);
}

const play = (kind, options = {}) => session.run((args) => globalThis.play(...args), [kind, JPEG, options]);

async function expectGround(...kinds) {
    for (const kind of kinds) expect({ kind, ...(await play(kind)) }).toEqual({ kind, height: HEIGHTS[kind], isGrass: true });
}

test("webpack needs no configuration", async () => {
    // Production mode, for its tree shaking. Minifying would take minutes.
    await node("node_modules/webpack/bin/webpack.js", "./game.js --mode production --no-optimization-minimize -o webpack");
    writeFileSync(`${HOME}/webpack/index.html`, `${ICON}<script src="main.js"></script>`);
    cpSync(`${HOME}/heights.js`, `${HOME}/webpack/heights.js`);
    await openSiteAsync("webpack");
    await expectGround("file", "function", "module", "worker");
});

test("Vite's build needs no configuration", async () => {
    await node(VITE, "build --outDir vite");
    await openSiteAsync("vite");
    await expectGround("file", "function", "worker");
});

test("Vite's dev server needs no configuration", async () => {
    const env = { ...process.env, NODE_ENV: undefined, NO_COLOR: "1" };
    const server = spawn(process.execPath, [VITE, "--host", "127.0.0.1"], { cwd: HOME, env });
    closers.push(() => server.kill());
    const origin = await new Promise((resolve, reject) => {
        let output = "";
        server.stderr.on("data", (text) => (output += text));
        server.stdout.on("data", (text) => /http:\/\/[\d.]+:\d+(?=\/)/.exec((output += text))?.forEach(resolve));
        server.on("exit", () => reject(new Error(output)));
    });
    await openAsync(origin);
    await expectGround("file");
    await session.page.goto("about:blank");
});

test.each(Object.entries(SIZE_CEILINGS))("%s downloads less than %d bytes", async (game, ceiling) => {
    const rolldownOptions = `{ input: "${game}.js", external: /^@babylonjs\\/core\\//, output: { entryFileNames: "game.js" } }`;
    writeFileSync(
        `${HOME}/size.config.js`,
        `export default { base: "./", build: { outDir: "size", rolldownOptions: ${rolldownOptions} } };`,
    );
    await node(VITE, "build --config size.config.js");
    const importMap = JSON.stringify({ imports: { "@babylonjs/core/": "/node_modules/@babylonjs/core/" } });
    const html = `${ICON}<script type="importmap">${importMap}</script><script type="module" src="game.js"></script>`;
    writeFileSync(`${HOME}/size/index.html`, html);
    const fetched = new Set();
    session.page.on("request", (request) => /\/size\/.*\.js$/.exec(request.url())?.forEach((path) => fetched.add(path)));
    await session.page.goto(`${session.origin}/size/index.html`);
    expect(await session.run((bytes) => globalThis.play(bytes), PNG)).toEqual({ height: 40, isGrass: true });

    const sizes = [...fetched].map((path) => [path, gzipSync(readFileSync(HOME + path), { level: 9 }).length]);
    const total = sizes.reduce((sum, [, size]) => sum + size, 0);
    if (from)
        process.stdout.write(
            `${sizes.map((entry) => entry.join(" ")).join("\n")}\n${game}: ${total} bytes gzipped beyond Babylon, and ${await measureBabylonAsync(`${HOME}/${game}.js`)} of Babylon\n`,
        );
    for (const worker of ["heightmap", "painter", "sweep"]) expect([...fetched].join()).toContain(`/${worker}-`);
    const code = [...fetched].map((path) => readFileSync(HOME + path, "utf8")).join();
    for (const plugin of ["editing", "physics", "saving", "scatter"])
        expect([plugin, code.includes(`terrain.${plugin}`)]).toEqual([plugin, game !== "pureGame"]);
    expect(code).not.toContain("terrain.inspector");
    expect(total).toBeLessThan(ceiling);
});

test("without its inspector entry it imports only its dependencies and Babylon: no Inspector, React or module of Node's", async () => {
    const { dependencies } = JSON.parse(readFileSync(`${INSTALLED}/package.json`, "utf8"));
    const entryPoints = ["index", "worker"].map((name) => `${INSTALLED}/dist/${name}.js`);
    const { metafile } = await build({
        entryPoints,
        bundle: true,
        format: "esm",
        packages: "external",
        outdir: HOME,
        write: false,
        metafile: true,
    });
    const imported = Object.values(metafile.outputs).flatMap(({ imports }) =>
        imports.map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]),
    );
    expect(new Set(imported)).toEqual(new Set([...Object.keys(dependencies), "@babylonjs/core"]));
    expect(Object.keys(metafile.inputs).filter((path) => path.includes("dist/inspector/"))).toEqual([]);
    expect(readdirSync(`${HOME}/node_modules`)).not.toContain("react");
});

test("Node answers a query, and exits without a dispose", async () => {
    expect(await node(`${HOME}/server.js`)).toContain("height 3");
});

test("the base registers nothing, and works alone or with one plugin", async () => {
    expect(await reportOfAsync("pureServer.js")).toEqual({
        registered: false,
        pure: [],
        height: 3,
        refusal: expect.stringContaining('import "babylon-terrain-system/plugins/saving"'),
        withSaving: ["serializeAsync"],
        savedHeight: 3,
        siteHeight: 7,
    });
});

test("the manual's plugin follows edits, is saved, and is reopened by another process", async () => {
    expect(await reportOfAsync("flagGame.js", "save")).toEqual([[5, 5], [8, 5], []]);
    expect(await reportOfAsync("flagGame.js", "open")).toEqual([[8, 5], [11, 5], []]);
});

test("npx runs the command", async () => {
    expect(await shellAsync("npx --no -- babylon-terrain-system bake --help", HOME)).toMatch(/usage.*bake/is);
});

test("publint passes, and the types resolve", async () => {
    expect(await node("node_modules/publint/src/cli.js", `run "${INSTALLED}" --strict --pack false --level warning`)).toContain(
        "All good",
    );
    expect(await node("__tests__/package/checkTypes.js")).toBe("NodeNext: no errors\nBundler: no errors\n");
});

test("the licences ship", () => {
    expect(readFileSync(`${INSTALLED}/LICENSE`, "utf8")).toContain("Permission is hereby granted");
    const notices = readFileSync(`${INSTALLED}/dist/THIRD-PARTY-NOTICES.txt`, "utf8");
    for (const name of ["comlink", "fast-png", "fflate", "geotiff", "meshoptimizer", "@jsquash/jpeg", "@jsquash/webp"])
        expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ \\(`, "m"));
    expect(notices).toContain("Independent JPEG Group");
});

async function expectShadows(measure) {
    for (const backend of ["webgl2", "webgpu"]) {
        const { sun, ridge, box } = await session.run(measure, backend);
        expect(sun).toBeGreaterThan(140);
        expect(Math.max(ridge, box)).toBeLessThan(30);
    }
}

describe("from a script tag", () => {
    const STRICT = { "content-security-policy": "script-src 'self'" };
    const WITH_WASM = { "content-security-policy": "script-src 'self' 'wasm-unsafe-eval'" };

    beforeAll(() => {
        const files = {
            "babylon.js": "node_modules/babylonjs/babylon.js",
            "babylon.terrain.js": `${INSTALLED}/dist/babylon.terrain.js`,
            workers: `${INSTALLED}/dist/worker-files`,
            tiles: "__tests__/tiles/version1",
            ...Object.fromEntries(["shadow.js", "heights.js", "policy.js"].map((name) => [name, `${HOME}/${name}`])),
        };
        for (const [name, path] of Object.entries(files)) cpSync(path, `${HOME}/tag/${name}`, { recursive: true });
        writeFileSync(
            `${HOME}/tag/index.html`,
            `${ICON}<script src="babylon.js"></script><script src="babylon.terrain.js"></script>`,
        );
    });

    const attempt = (name, options) =>
        session.run(async (args) => (await import("/policy.js")).attemptAsync(...args), [name, options, { JPEG, PNG, WEBP }]);

    test("the oldest Babylon of the peer range draws shadows on both engines", async () => {
        await openSiteAsync("tag");
        const { peerDependencies } = JSON.parse(readFileSync(`${INSTALLED}/package.json`, "utf8"));
        expect(`^${await session.run(() => BABYLON.Engine.Version)}`).toBe(peerDependencies["@babylonjs/core"]);
        await expectShadows(async (backend) =>
            (await import("/shadow.js")).measureShadowsAsync(BABYLON, BABYLON_TERRAIN, backend),
        );
    });

    test("under a strict policy, workersUrl reaches every pool", async () => {
        await openSiteAsync("tag", WITH_WASM);
        const started = new Set();
        session.page.on("worker", (worker) => started.add(/\/workers\/(\w+)\.\w+\.js$/.exec(worker.url())?.[1] ?? worker.url()));
        for (const name of [
            "heightmap",
            "archive",
            "tools",
            "woods",
            "atlas",
            "jpegSoil",
            "webpSoil",
            "module",
            "fetched",
            "voxels",
            "offsets",
            "mesh",
            "tiles",
        ])
            expect([name, await attempt(name, { workersUrl: "workers" })]).toEqual([name, "done"]);
        const shipped = readdirSync(`${HOME}/tag/workers`).map((file) => file.split(".")[0]);
        // These are opened by the line that opens the JPEG decoder.
        const decoders = ["asc", "bil", "dted", "exr", "geotiff", "hgt", "raw", "terragen", "xyz"];
        expect(new Set([...started, ...decoders])).toEqual(new Set(shipped));
    });

    test("under a strict policy, what cannot work says why", async () => {
        await openSiteAsync("tag", STRICT);
        const workersUrl = "/workers/";
        for (const name of ["heightmap", "offsets"]) expect(await attempt(name, { workersUrl })).toBe("done");
        expect(session.problems).toEqual([]);
        expect(await attempt("heightmap", {})).toMatch(/^TerrainError: .*worker-src blob:.*workersUrl/);
        expect(await attempt("function", { workersUrl })).toMatch(/^TerrainError: .*give heightModule or createWorker/);
        for (const name of ["mesh", "tiles", "jpegSoil", "webpSoil"])
            expect(await attempt(name, { workersUrl })).toMatch(/^TerrainError: .*must allow 'wasm-unsafe-eval'/);
        expect(await attempt("module", { workersUrl: "stale" })).toMatch(/^TerrainError: .*\/stale\/procedural\.\w+\.js must be/);
        for (const wrong of [session.origin, null, 3])
            expect(await attempt("module", { workersUrl: wrong })).toMatch(/^TerrainError: workersUrl must be .* own origin/);
        // The browser logs each refusal.
        session.problems.splice(0, Infinity, ...session.problems.filter((text) => !/Content Security Policy|404/i.test(text)));
    });
});
