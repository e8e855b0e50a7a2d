import { expect, test } from "@jest/globals";
import { serveFolders } from "../../scripts/pages.js";
import { useBrowser } from "../support/browser.js";

const session = useBrowser();

test("the other tests would notice a request to another origin, from a page or from a worker", async () => {
    const { origin, close } = await serveFolders({ "/": "nodeMaterials" });
    await session.run(async (url) => {
        await fetch(url, { mode: "no-cors" });
        const script = `fetch("${url}?worker", { mode: "no-cors" }).then(() => postMessage(0))`;
        await new Promise((resolve) => (new Worker(URL.createObjectURL(new Blob([script]))).onmessage = resolve));
    }, `${origin}/`);
    close();
    expect(session.problems.splice(0)).toEqual([`outside request: ${origin}/`, `outside request: ${origin}/?worker`]);
});
