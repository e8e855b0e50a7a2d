// Runs the page's cases in Chromium, each in a fresh page.
import { rmSync } from "node:fs";
import { launchChromium } from "../scripts/chromium.js";
import { bundlePage, serveFolders } from "../scripts/pages.js";

/** Isolation gives the page precise timers, and lets it measure its workers' memory. */
const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

export async function openDriver({ data, gpu, height }) {
    const folder = `.cache/benchPage${process.pid}`;
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    await bundlePage("bench/page.ts", folder);
    const server = await serveFolders(
        { "/": folder, "/havok/": "node_modules/@babylonjs/havok/lib/esm", ...(data && { "/data/": data }) },
        ISOLATED,
    );
    const args = ["--enable-blink-features=ForceEagerMeasureMemory", "--enable-precise-memory-info", "--disable-gpu-watchdog"];
    const browser = await launchChromium({ gpu, args });
    const context = await browser.newContext();

    async function run(name, options, around = (_page, call) => call()) {
        process.stderr.write(`${name} ${JSON.stringify(options)}\n`);
        const page = await context.newPage();
        page.on("pageerror", (error) => console.error(error));
        await page.goto(server.origin);
        try {
            const call = () =>
                page.evaluate(([name, options]) => cases[name](options), [name, { backend: "webgl2", height, ...options }]);
            return await around(page, call);
        } finally {
            await page.close();
        }
    }

    /** Adds the longest main-thread task between the case's two marks, in milliseconds of that thread's CPU time and of the clock. */
    const trace = (name, options) =>
        run(name, options, async (page, call) => {
            await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
            const result = await call();
            const { traceEvents } = JSON.parse(await browser.stopTracing());
            const [from, to] = ["measure from", "measure to"].map((mark) => traceEvents.find((event) => event.name === mark));
            const tasks = traceEvents.filter(
                ({ name, pid, tid, ts, dur }) =>
                    name.endsWith("RunTask") && pid === from.pid && tid === from.tid && ts > from.ts && ts + dur < to.ts,
            );
            const longest = (field) => tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000;
            if (longest("tdur") === 0) throw new Error("The trace holds no main-thread task.");
            return { ...result, taskCpu: longest("tdur"), taskWall: longest("dur") };
        });

    return { run, trace, version: browser.version(), close: async () => (await browser.close(), server.close()) };
}
