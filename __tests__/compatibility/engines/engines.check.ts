// `npm run check:platforms` runs this, and leaves each picture in .cache/browsers. It is apart from `npm test`, as it needs Debian.
import { beforeAll, describe, expect, test } from "@jest/globals";
import { encode } from "fast-png";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { bundlePage, serveFolders } from "../../../scripts/pages.js";
import { BROWSERS } from "./browsers.js";
import { hashHeightsAsync } from "./heightHashes.js";
import { cutOutScene, HEIGHT, WIDTH } from "./marker.js";
import { SCENES } from "./scenes.js";

const FOLDER = ".cache/browsers";
const FOLDERS = { "/": `${FOLDER}/page`, "/pictures/": "__tests__/formats/pictures" };
/** Under Jest's own limit, so that a browser that hangs is still closed. */
const PATIENCE_MS = 220_000;
/** Out of 255. */
const TOLERANCE = 12;

/** Waits until the screen shows the scene, and has stopped changing. */
async function photographAsync(browser, sceneIndex) {
    for (let last; ; await pause(100)) {
        const pixels = cutOutScene(await browser.screenshot(), sceneIndex);
        if (pixels && last?.equals(pixels)) return pixels;
        last = pixels;
    }
}

/** Resolves to the page's last report, with `scenes`: the report and pixels of each. */
async function visitAsync(browserName) {
    const scenes = [];
    let finish, fail;
    const finished = new Promise((...settlers) => ([finish, fail] = settlers));
    const onReport = async (report) => {
        if (report.sceneIndex === undefined) return finish({ ...report, scenes });
        const pixels = await photographAsync(await opening, report.sceneIndex);
        const png = encode({ width: WIDTH, height: HEIGHT, channels: 3, data: pixels });
        writeFileSync(`${FOLDER}/${SCENES[report.sceneIndex].name} in ${browserName}.png`, png);
        scenes.push({ ...report, pixels });
    };
    const server = await serveFolders(FOLDERS, {}, (text) => onReport(JSON.parse(text)).catch(fail));
    const opening = BROWSERS[browserName](server.origin);
    const timer = setTimeout(() => fail(new Error(`${browserName} hung after ${scenes.length} scenes.`)), PATIENCE_MS);
    try {
        const browser = await opening;
        return await Promise.race([finished, browser.ended]).finally(browser.close);
    } finally {
        clearTimeout(timer);
        server.close();
    }
}

function compare(ours, theirs) {
    const differences = Array.from({ length: WIDTH * HEIGHT }, (_, pixel) =>
        Math.max(...[0, 1, 2].map((channel) => Math.abs(ours[3 * pixel + channel] - theirs[3 * pixel + channel]))),
    );
    const mean = differences.reduce((sum, difference) => sum + difference) / differences.length;
    return { mean, over: differences.filter((difference) => difference > TOLERANCE).length / differences.length };
}

const visits: any = {};
let hashes;

beforeAll(async () => {
    rmSync(FOLDER, { recursive: true, force: true });
    mkdirSync(FOLDER, { recursive: true });
    await bundlePage("__tests__/compatibility/engines/page.ts", FOLDERS["/"]);
    hashes = await hashHeightsAsync();
});

describe.each(Object.keys(BROWSERS))("%s", (browserName) => {
    beforeAll(async () => void (visits[browserName] = await visitAsync(browserName)));

    test("logs no problem", () => expect(visits[browserName].problems).toEqual([]));

    test("generates the heights that Node does", () => expect(visits[browserName].hashes).toEqual(hashes));

    test("hides its canvases from the page only if it is Firefox, which is set to resist fingerprinting", () => {
        expect(visits[browserName].canReadCanvas).toBe(browserName !== "Firefox");
    });

    test.each(SCENES.map((scene, index) => [scene.name, index]))("draws %s", (_, index) => {
        const { pixels, isMultisampled } = visits[browserName].scenes[index];
        expect(isMultisampled).toBe(SCENES[index].engineOptions?.antialias ?? false);
        if (browserName === "Chromium") {
            // The others are held to this picture, so it must show shaded ground.
            const background = Buffer.alloc(pixels.length, Buffer.of(255, 0, 255));
            expect(compare(pixels, background).over).toBeGreaterThan(0.2);
            expect(new Set(pixels).size).toBeGreaterThan(50);
        } else {
            const { mean, over } = compare(pixels, visits.Chromium.scenes[index].pixels);
            // Chromium's renderer and llvmpipe differ by about 2 in 255.
            expect(mean).toBeLessThan(4);
            expect(over).toBeLessThan(0.01);
        }
    });
});
