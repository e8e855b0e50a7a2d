import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "@jest/globals";
import { launchChromium } from "../../scripts/chromium.js";
import { serveFolders } from "../../scripts/pages.js";

const FLAGS = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // Debian's Chromium would paint the page itself on the software GPU, and compile shaders for that.
    "--disable-gpu-rasterization",
    // ANGLE would compile each WebGL pipeline more than once, which pays only on a real GPU.
    "--disable-angle-features=warmUpPipelineCacheAtLink,preferMonolithicPipelinesOverLibraries,supportsGraphicsPipelineLibrary",
];

/** A browser that can reach no other machine. Intercepting requests would do that too, but would switch off its cache. */
export function launchOffline() {
    return launchChromium({ args: FLAGS });
}

const WATCHED_EVENTS = ["pageerror", "console", "request"];

/** Collects all that should never happen on a page: errors, warnings from the GPU or Babylon, and requests to other origins. */
export function watchPage(page, ...origins) {
    const problems = [];
    page.on("pageerror", (error) => problems.push(`uncaught: ${error.stack}`));
    page.on("console", (message) => {
        // The software renderer's remarks on its own speed, and Chromium's on the Inspector's styles.
        const isRemark = /GPU stall due to ReadPixels|Running out of reserved outsideRenderPass|'slider-vertical'/.test(
            message.text(),
        );
        if (["error", "warning"].includes(message.type()) && !isRemark) problems.push(message.text());
    });
    page.on("request", (request) => {
        const url = new URL(request.url());
        if (url.protocol.startsWith("http") && !origins.includes(url.origin)) problems.push(`outside request: ${url}`);
    });
    return problems;
}

async function isResponding(page) {
    try {
        await page.waitForFunction(() => true, null, { timeout: 5000 });
        return true;
    } catch {
        return false;
    }
}

/** Gives each test a fresh page, and fails it on any problem that it did not take out of `problems`. */
export function useBrowser(folders = { "/": process.env.TEST_PAGE }, { opensPage = true } = {}) {
    const session: any = { run: (body, argument) => session.page.evaluate(body, argument) };
    let browser, context, server;
    beforeAll(async () => {
        // Every test opens the same page, so the browser may keep its script, and the code that it compiled from it.
        const headers = opensPage ? { "cache-control": "max-age=3600" } : {};
        [browser, server] = await Promise.all([launchOffline(), serveFolders(folders, headers)]);
        session.origin = server.origin;
        // A tab opens sooner than a window does, so one stays open.
        context = await browser.newContext({ viewport: { width: 480, height: 270 } });
        await context.newPage();
    });
    beforeEach(async () => {
        if (session.page?.isClosed() ?? true) session.page = await context.newPage();
        for (const event of WATCHED_EVENTS) session.page.removeAllListeners(event);
        session.problems = watchPage(session.page, server.origin);
        if (opensPage) await session.page.goto(server.origin);
    });
    afterEach(async () => {
        // Loading the page again takes a quarter of the work of a new tab. A tab that hangs, or that a test has set up, is closed.
        const isKept = opensPage && (await isResponding(session.page));
        if (!isKept) await session.page.close();
        expect(session.problems).toEqual([]);
    });
    afterAll(async () => {
        await browser.close();
        server.close();
    });
    return session;
}

const declareNothing = Object.assign(() => {}, { each: () => () => {} });

/**
 * Declares the tests once for WebGL2 and once for WebGPU. In the page, `stage()` then opens that engine. `session.testOnce` is for
 * what the engine has no part in: it declares its test for WebGL2 alone, unless ALL_ENGINES is set. `session.variants(both, once)`
 * does the same for rows of a table.
 */
export function onBothEngines(title, declare) {
    const session = useBrowser();
    describe.each(["webgl2", "webgpu"])(`${title} on %s`, (backend) => {
        beforeEach(() => session.run((name) => (globalThis.backend = name), backend));
        const takesAll = backend === "webgl2" || process.env.ALL_ENGINES;
        session.testOnce = takesAll ? test : declareNothing;
        session.variants = (both, once) => (takesAll ? [...both, ...once] : both);
        declare(session, backend);
    });
}
