import { beforeAll, expect, test } from "@jest/globals";
import { decode, encode } from "fast-png";
import { execSync } from "node:child_process";
import { useBrowser } from "../support/browser.js";
import { grid, rough } from "../support/terrains.js";

beforeAll(() => {
    execSync("node node_modules/webpack/bin/webpack.js --mode development --no-devtool --output-path .cache/demo", {
        stdio: "pipe",
    });
}, 300_000);

const session = useBrowser({ "/": ".cache/demo" }, { opensPage: false });
const MAP = encode({
    width: 129,
    height: 129,
    data: Uint16Array.from(grid(129, 129, (u, v) => 600 * rough(4 * u, 4 * v)).heights),
    depth: 16,
    channels: 1,
});

function drop(name, bytes) {
    return session.run(
        ([name, bytes]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        },
        [name, [...bytes]],
    );
}

async function settledPicture() {
    const { page } = session;
    await page.waitForSelector("#progress[hidden]", { state: "attached", timeout: 100_000 });
    await page.waitForFunction(
        () => /[1-9]\d* draw calls.*, 0 pending/s.test(document.querySelector("#stats").textContent),
        null,
        { timeout: 100_000 },
    );
    return decode(await page.screenshot({ style: "aside { display: none !important }", timeout: 100_000 })).data;
}

const difference = (a, b) => a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0) / a.length;

test.each(["webgl2", "webgpu"])(
    "on %s the demo shows the island, flies, refuses a bad file and takes a dropped heightmap",
    async (engine) => {
        const { page, origin } = session;
        await page.setViewportSize({ width: 256, height: 144 });
        await page.goto(`${origin}/?engine=${engine}`);
        const island = await settledPicture();
        expect((await page.textContent("#stats")).toLowerCase()).toContain(engine);
        expect(new Set(island).size).toBeGreaterThan(120);

        await drop("broken.png", MAP.slice(0, 500));
        await page.waitForFunction(() => document.querySelector("#message").textContent.includes("broken.png"));
        expect(difference(await settledPicture(), island)).toBeLessThan(4);

        await drop("hills.png", MAP);
        const hills = await settledPicture();
        expect(await page.textContent("#message")).toBe("");
        expect(difference(hills, island)).toBeGreaterThan(8);

        await page.keyboard.down("w");
        await page.evaluate(async () => {
            for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
        });
        await page.keyboard.up("w");
        expect(difference(await settledPicture(), hills)).toBeGreaterThan(1);
    },
    400_000,
);
