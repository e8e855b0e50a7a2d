import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { rmSync } from "node:fs";
import { bundlePage } from "../../scripts/pages.js";
import { useBrowser } from "../support/browser.js";

const FOLDER = `${process.env.TEST_PAGE}Threads`;

beforeAll(() => bundlePage("src/workers/threads.ts", FOLDER));
afterAll(() => rmSync(FOLDER, { recursive: true }));
const session = useBrowser({ "/": FOLDER });

test.each(["answers", "fails", "is terminated"])("a worker's blob URL lasts until the worker %s, and no longer", async (end) => {
    const result = await session.run(async (end) => {
        const { startBlobThread } = await import("/page.js");
        const live = new Set();
        const { createObjectURL, revokeObjectURL } = URL;
        URL.createObjectURL = (blob) => [...live.add(createObjectURL(blob))].at(-1);
        URL.revokeObjectURL = (url) => (live.delete(url), revokeObjectURL(url));
        const thread = startBlobThread(end === "fails" ? "onmessage = () => { throw 1; }" : "onmessage = () => postMessage(1)");
        await new Promise((resolve) => setTimeout(resolve, 50));
        const before = live.size;
        if (end === "is terminated") thread.terminate();
        else {
            const heard = new Promise((resolve) => thread.addEventListener(end === "fails" ? "error" : "message", resolve));
            thread.addEventListener("error", (event) => event.preventDefault());
            thread.postMessage(0);
            await heard;
        }
        return { before, after: live.size };
    }, end);
    expect(result).toEqual({ before: 1, after: 0 });
});

test("a worker that the browser refuses to make leaves no blob URL", async () => {
    const result = await session.run(async () => {
        const { startBlobThread } = await import("/page.js");
        let revoked = 0;
        URL.revokeObjectURL = () => revoked++;
        globalThis.Worker = function () {
            throw new Error("refused");
        };
        const error = await (async () => startBlobThread(""))().catch(String);
        return { error, revoked };
    });
    expect(result).toEqual({ error: "Error: refused", revoked: 1 });
});
