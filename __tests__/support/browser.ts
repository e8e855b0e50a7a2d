import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "@jest/globals";
import { launchChromium } from "../../scripts/chromium.js";
import { serveFolders } from "../../scripts/pages.js";

/** Collects all that should never happen on a page: errors, warnings from the GPU or Babylon, and requests to other hosts. */
export async function watchPage(page, origin) {
    const problems = [];
    page.on("pageerror", (error) => problems.push(`uncaught: ${error.stack}`));
    page.on("console", (message) => {
        // The software renderer's remarks on its own speed, and Chromium's on the Inspector's styles.
        const isRemark = /GPU stall due to ReadPixels|Running out of reserved outsideRenderPass|'slider-vertical'/.test(
            message.text(),
        );
        if (["error", "warning"].includes(message.type()) && !isRemark) problems.push(message.text());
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
    let browser, context, server;
    beforeAll(async () => {
        [browser, server] = await Promise.all([launchChromium(), serveFolders(folders)]);
        session.origin = server.origin;
        // A tab opens sooner than a window does, so one stays open.
        context = await browser.newContext({ viewport: { width: 480, height: 270 } });
        await context.newPage();
    });
    beforeEach(async () => {
        session.page = await context.newPage();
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
