import { afterAll, afterEach, beforeAll, beforeEach, describe, expect } from "@jest/globals";
import { launchChromium } from "../../scripts/chromium.js";
import { serveFolders } from "../../scripts/pages.js";

/** Collects all that should never happen on a page: errors, warnings from the GPU or Babylon, and requests to other hosts. */
export async function watchPage(page, origin) {
    const problems = [];
    page.on("pageerror", (error) => problems.push(`uncaught: ${error.stack}`));
    page.on("console", (message) => {
        const isReadbackNotice = /GPU stall due to ReadPixels/.test(message.text());
        if (["error", "warning"].includes(message.type()) && !isReadbackNotice) problems.push(message.text());
    });
    await page.route(
        (url) => url.origin !== origin && url.protocol.startsWith("http"),
        (route) => (problems.push(`outside request: ${route.request().url()}`), route.abort()),
    );
    return problems;
}

/** Gives each test a fresh page, and fails it on any problem that it did not take out of `problems`. */
export function useBrowser(folders = { "/": process.env.TEST_PAGE }, { opensPage = true } = {}) {
    const session: any = { run: (body, argument) => session.page.evaluate(body, argument) };
    let browser, server;
    beforeAll(async () => {
        [browser, server] = await Promise.all([launchChromium(), serveFolders(folders)]);
        session.origin = server.origin;
    });
    beforeEach(async () => {
        session.page = await browser.newPage({ viewport: { width: 480, height: 270 } });
        session.problems = await watchPage(session.page, server.origin);
        if (opensPage) await session.page.goto(server.origin);
    });
    afterEach(async () => {
        await session.page.close();
        expect(session.problems).toEqual([]);
    });
    afterAll(async () => {
        await browser.close();
        server.close();
    });
    return session;
}

/** Declares the tests once for WebGL2 and once for WebGPU. In the page, `stage()` then opens that engine. */
export function onBothEngines(title, declare) {
    const session = useBrowser();
    describe.each(["webgl2", "webgpu"])(`${title} on %s`, (backend) => {
        beforeEach(() => session.run((name) => (globalThis.backend = name), backend));
        declare(session, backend);
    });
}
