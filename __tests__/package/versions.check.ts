// What depends on Babylon's version, on the oldest and the newest that our peer range allows. It needs dist/ to have been built.
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { useBrowser } from "../support/browser.js";
import { bundleBabylonPageAsync, HAVOK_FOLDER } from "./babylonPage.js";
import { installAsync, shellAsync } from "./install.js";

const RANGE = JSON.parse(readFileSync("package.json", "utf8")).peerDependencies["@babylonjs/core"];
/** Given a range, npm installs the newest version in it. */
const VERSIONS = process.env.PACKAGE_BABYLON ? [process.env.PACKAGE_BABYLON] : [RANGE.slice("^".length), RANGE];
const GAME = `import * as T from "babylon-terrain-system";
    import { measureShadowsAsync } from "./shadow.js";
    globalThis.measureShadows = (backend) => measureShadowsAsync(B, T, backend);`;

describe.each(VERSIONS)("with Babylon %s", (babylon) => {
    const home = realpathSync(mkdtempSync(join(tmpdir(), "terrain-consumer-")));
    const node = (script) => shellAsync(`node "${resolve(script)}"`, home);

    beforeAll(async () => {
        await installAsync(home, { from: "tarball", babylon });
        const { version } = JSON.parse(readFileSync(`${home}/node_modules/@babylonjs/core/package.json`, "utf8"));
        process.stdout.write(`Checking the package with Babylon ${version}.\n`);
        await bundleBabylonPageAsync(home, GAME);
    }, 900_000);
    afterAll(() => rmSync(home, { recursive: true, force: true }));

    test("the types resolve", async () => {
        expect(await node("__tests__/package/checkTypes.js")).toBe("NodeNext: no errors\nBundler: no errors\n");
    });

    test("Node answers a query", async () => {
        expect(await node(`${home}/server.js`)).toContain("height 3");
    });

    describe("in a browser", () => {
        const { run } = useBrowser({ "/": `${home}/page`, ...HAVOK_FOLDER });

        test.each(["webgl2", "webgpu"])(
            "a game draws shadows on %s, and each private member that we use exists",
            async (backend) => {
                const { sun, ridge, box } = await run((name) => globalThis.measureShadows(name), backend);
                expect(sun).toBeGreaterThan(140);
                expect(Math.max(ridge, box)).toBeLessThan(30);
                expect(await run((name) => globalThis.findMissingMembers(name), backend)).toEqual([]);
            },
        );
    });
});
