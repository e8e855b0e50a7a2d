import { beforeAll, expect, test } from "@jest/globals";
import { build } from "esbuild";
import { encode } from "jpeg-js";
import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { useBrowser } from "../support/browser.js";

const HOME = ".cache/consumer";
const INSTALLED = `${HOME}/node_modules/babylon-terrain-system`;
const shell = (command, cwd = HOME) => execSync(command, { cwd, encoding: "utf8", stdio: "pipe" });

beforeAll(() => {
    rmSync(HOME, { recursive: true, force: true });
    mkdirSync(INSTALLED, { recursive: true });
    cpSync("__tests__/package/consumer", HOME, { recursive: true });
    writeFileSync(`${HOME}/package.json`, '{ "type": "module" }');
    const tarball = shell(`npm pack --silent --pack-destination ${HOME}`, ".").trim().split("\n").at(-1);
    shell(`tar -xzf ${tarball} --strip-components 1 -C node_modules/babylon-terrain-system`);
    // Production mode, for its tree shaking. Minifying would take minutes.
    shell(
        "node ../../node_modules/webpack/bin/webpack.js ./game.js --mode production --no-optimization-minimize --output-filename page.js",
    );
    writeFileSync(`${HOME}/dist/index.html`, '<link rel="icon" href="data:,"><script src="page.js"></script>');
}, 300_000);

const { run } = useBrowser({ "/": `${HOME}/dist`, "/consumer/": HOME });
const JPEG = [...encode({ width: 16, height: 16, data: new Uint8Array(1024).fill(40) }, 100).data];

test.each([
    ["file", 40],
    ["function", 12],
    ["module", 23],
    ["worker", 34],
])("webpack takes the tarball with no configuration, and a %s gives ground", async (kind, height) => {
    expect(await run(([kind, bytes]) => play(kind, bytes), [kind, JPEG])).toEqual({ height, isGrass: true });
});

test("it imports only its declared dependencies, and no module of Node's", async () => {
    const { dependencies, peerDependencies } = JSON.parse(readFileSync(`${INSTALLED}/package.json`, "utf8"));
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
    expect(new Set(imported)).toEqual(new Set(Object.keys({ ...dependencies, ...peerDependencies })));
    expect(readFileSync(`${INSTALLED}/dist/THIRD-PARTY-NOTICES.txt`, "utf8")).toContain("delatin");
});

test("Node answers a query, and exits without a dispose", () => {
    writeFileSync(
        `${HOME}/server.js`,
        `import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
        import { Scene } from "@babylonjs/core/scene.js";
        import { HeightmapSource, TerrainSystem } from "babylon-terrain-system";
        const source = new HeightmapSource({ heights: [0, 4, 0, 4], columns: 2, rows: 2 });
        const terrain = await TerrainSystem.CreateAsync("terrain", { source }, new Scene(new NullEngine()));
        console.log("height", terrain.getHeightAtCoordinates(0.25, 0));`,
    );
    expect(execSync("node server.js", { cwd: HOME, encoding: "utf8", timeout: 60_000 })).toContain("height 3");
});
