import { beforeAll, expect, test } from "@jest/globals";
import { Linter } from "eslint";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { OLDEST_BROWSERS, oldestBrowsersConfig } from "../../scripts/oldestBrowsers.js";
import { resolve } from "node:path";
import { folderOrderConfig } from "../../scripts/folderOrder.js";

const TOO_NEW = {
    "a look-behind": "/(?<=a)b/.test(text)",
    "a look-behind in a string": 'new RegExp("(?<!a)b")',
    "a newer flag of regular expressions": "/[a]/v.test(text)",
    "AbortSignal.any": "AbortSignal.any([])",
    "URL.canParse": "URL.canParse(text)",
    "URL.parse": "URL.parse(text)",
    "a static method of the language": "Promise.withResolvers()",
    "a method of a string": "text.toWellFormed()",
    "a method of a set": "new Set([1]).union(new Set([2]))",
    "a method of an iterator": "new Map().keys().toArray()",
    "a method of a web class": "new Blob([]).bytes()",
    "a web class": "new ImageDecoder({ type: text, data: new ArrayBuffer(0) })",
    "a global function": "requestIdleCallback(() => {})",
};
const OLD_ENOUGH = ["AbortSignal.timeout(1)", "[1].toSorted()", "structuredClone(text)", "/(?<name>a)(?=b)/.test(text)"];
const LINES = ["declare const text: string;", ...[...Object.values(TOO_NEW), ...OLD_ENOUGH].map((code) => `void ${code};`)];

const PRIVATE = [
    'scene["_renderTargets"]',
    "scene._activeCamera",
    "scene.activeCamera!.rigCameras",
    "(scene as any)._plugins",
    "(scene as unknown as { _scene: number })._scene",
    "(({ _activeMeshesFrozen: isFrozen }) => isFrozen) satisfies (given: Scene) => boolean",
    "class extends Scene { public override _isInIntermediateRendering = () => true; }",
];
const PUBLIC = ["scene.activeCamera", "class { private _scene = 1; public own = this._scene; }"];
const MEMBER_LINES = [
    'import { Scene } from "@babylonjs/core/scene.js"; declare const scene: Scene;',
    ...[...PRIVATE, ...PUBLIC].map((code) => `void (${code});`),
];
/** Each text is linted as if it were that file's. */
const TEXTS = {
    "src/core/terrainError.ts": LINES,
    "playground/createEngine.ts": LINES,
    "src/scene/layers.ts": MEMBER_LINES,
    "src/babylon/nodes.ts": MEMBER_LINES,
};

let messagesByFile;
// One process lints them all, since reading the project's types takes most of the time.
beforeAll(() => {
    const script = `import { ESLint } from "eslint";
        const eslint = new ESLint();
        const messages = {};
        for (const [filePath, lines] of Object.entries(${JSON.stringify(TEXTS)}))
            messages[filePath] = (await eslint.lintText(lines.join("\\n"), { filePath }))[0].messages;
        console.log(JSON.stringify(messages));`;
    messagesByFile = JSON.parse(String(execFileSync(process.execPath, ["--input-type=module"], { input: script })));
});

/** The expressions that some rules refuse in a file's text. */
function refusedIn(file, rules) {
    const refusals = messagesByFile[file].filter(({ ruleId }) => rules.test(ruleId));
    return new Set(refusals.map(({ line }) => TEXTS[file][line - 1].slice("void ".length, -1)));
}

test.each(["src/core/terrainError.ts", "playground/createEngine.ts"])(
    "in %s the linter refuses each kind of thing that the oldest browsers lack, and nothing older",
    (file) => expect(refusedIn(file, /^(es-x|tscompat|no-restricted-)/)).toEqual(new Set(Object.values(TOO_NEW))),
);

test("the linter allows Babylon's private members only in src/babylon, and there only those that are tested", () => {
    const bracketed = (list) => new Set(list.map((code) => `(${code})`));
    expect(refusedIn("src/scene/layers.ts", /^babylon/)).toEqual(bracketed(PRIVATE));
    expect(refusedIn("src/babylon/nodes.ts", /^babylon/)).toEqual(bracketed(PRIVATE.slice(-1)));
});

test.each(["src/core/terrainError.ts", "playground/createEngine.ts", "playground/snippets/soils.js"])(
    "in %s the linter refuses each way to read a canvas back",
    (file) => {
        const { stdout } = spawnSync(process.execPath, ["node_modules/eslint/bin/eslint.js", "--print-config", file]);
        const rules = { "no-restricted-syntax": JSON.parse(String(stdout)).rules["no-restricted-syntax"] };
        const code = "a.getImageData(); a.toDataURL(); a.toBlob(); a.convertToBlob(); a.drawImage();";
        expect(new Linter().verify(code, { rules })).toHaveLength(4);
    },
);

test("the packages that are bundled into the workers need nothing newer", async () => {
    // The first rule needs types. What the second finds, esbuild's loader of binaries calls only where it exists.
    const rules = { ...oldestBrowsersConfig.rules, "tscompat/tscompat": "off", "es-x/no-uint8array-frombase64": "off" };
    const faultsOf = (script) => new Linter().verify(script, { ...oldestBrowsersConfig, rules }).map(({ message }) => message);
    expect(faultsOf("URL.canParse(/(?<=a)/)")).toHaveLength(2);
    for (const file of readdirSync("src/workers/embedded").filter((name) => name !== "stamp.ts" && name !== "index.ts")) {
        const { default: script } = await import(`../../src/workers/embedded/${file}`);
        expect([file, ...faultsOf(script)]).toEqual([file]);
    }
});

test.each([
    ["src/terrain/a.ts", "../core/tree/box.js", 0],
    ["src/terrain/a.ts", "../plugins/scatter/index.js", 1],
    ["src/material/blocks/a.ts", "../../shadows/cascade.js", 1],
    ["src/material/blocks/a.ts", "../wiring.js", 0],
    ["src/core/a.ts", "./tree/box.js", 1],
    ["src/core/soil/a.ts", "../mesh/bvh.js", 1],
    ["src/plugins/water/a.ts", "../../terrain/plugin.js", 0],
    ["src/plugins/water/a.ts", "../sky/index.js", 0],
    ["src/plugins/sky/a.ts", "../water/index.js", 1],
    ["src/plugins/physics/a.ts", "../saving/index.js", 1],
    ["src/plugins/water/a.ts", "../../index.js", 1],
])("the linter lets imports run one way: %s, %s", (filename, path, faults) => {
    const code = `import "${path}"; export * from "${path}"; import("${path}");`;
    expect(new Linter().verify(code, { files: ["**/*.ts"], ...folderOrderConfig }, resolve(filename))).toHaveLength(3 * faults);
});

test("the docs name the browsers that the linter holds the code to", () => {
    const { safari, chrome, firefox } = OLDEST_BROWSERS;
    for (const page of ["README.md", "docs/limits.md"])
        expect(readFileSync(page, "utf8")).toContain(`Safari ${safari}, Chrome ${chrome} or Firefox ${firefox}`);
});
