// One source's page, seen from outside: what it logs, and what only the browser can weigh.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** A trace is the only thing that says which process a page is in. */
async function processOfAsync(browser, page) {
    await browser.startTracing(page, { categories: ["blink.user_timing"] });
    await page.evaluate(() => void performance.mark("here"));
    return JSON.parse(await browser.stopTracing()).traceEvents.find(({ name }) => name === "here").pid;
}

function residentMB(pid) {
    const [command, ...args] =
        process.platform === "win32" ? ["powershell", `(Get-Process -Id ${pid}).WS -shr 10`] : ["ps", "-o", "rss=", "-p", pid];
    return (1024 * Number(execFileSync(command, args))) / 1e6;
}

export async function openTabAsync(browser, origin) {
    const page = await browser.newPage({ viewport: { width: 160, height: 90 } });
    const logged = new Set();
    page.on("console", (message) => logged.add(message.text()));
    page.on("pageerror", (error) => logged.add(error.stack));
    await page.context().route(
        (url) => url.origin !== origin,
        (route) => (logged.add(`Blocked: ${route.request().url()}`), route.abort()),
    );
    await page.goto(origin);
    const session = await page.context().newCDPSession(page);
    const pid = await processOfAsync(browser, page);
    const call = (name, value) => page.evaluate(([name, value]) => soak[name](value), [name, value]);

    async function measureAsync() {
        const inside = await call("measureAsync");
        // Array buffers are freed after the collection that finds them.
        for (let pass = 0; pass < 2; pass++) await session.send("HeapProfiler.collectGarbage");
        const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
        const threads = page.workers().length;
        return { ...inside, heapMB: usedSize / 1e6, buffersMB: backingStorageSize / 1e6, residentMB: residentMB(pid), threads };
    }

    async function snapshotAsync(file) {
        const chunks = [];
        const keep = ({ chunk }) => chunks.push(chunk);
        session.on("HeapProfiler.addHeapSnapshotChunk", keep);
        await session.send("HeapProfiler.takeHeapSnapshot");
        session.off("HeapProfiler.addHeapSnapshotChunk", keep);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, chunks.join(""));
    }

    return { logged, call, measureAsync, snapshotAsync };
}
