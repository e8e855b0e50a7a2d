// versions.check.ts runs the same on the oldest and the newest Babylon.
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { mkdirSync, rmSync } from "node:fs";
import { useBrowser } from "../support/browser.js";
import { bundleBabylonPageAsync, HAVOK_FOLDER } from "./babylonPage.js";

const HOME = `.cache/members${process.pid}`;

beforeAll(() => {
    mkdirSync(HOME, { recursive: true });
    return bundleBabylonPageAsync(HOME);
});
afterAll(() => rmSync(HOME, { recursive: true, force: true }));

const { run } = useBrowser({ "/": `${HOME}/page`, ...HAVOK_FOLDER });

test.each(["webgl2", "webgpu"])("Babylon has each private member that we use, on %s", async (backend) => {
    expect(await run((name) => globalThis.findMissingMembers(name), backend)).toEqual([]);
});
