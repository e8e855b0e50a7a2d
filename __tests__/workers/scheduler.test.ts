// The threads here are stand-ins, and the clock is a fake one, so each test decides when every job ends.
import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { TransientError } from "../../src/core/retries.js";
import { IDLE_MS, MIN_THREAD_LIMIT, STANDBY_MS } from "../../src/workers/scheduler.js";
import { countCores } from "../../src/workers/threads.js";
import { WorkerPool } from "../../src/workers/workerPool.js";

const SLOTS = countCores() + 1;
const THREAD_LIMIT = Math.max(MIN_THREAD_LIMIT, 2 * countCores());
const live = new Set();
const running: any[] = [];
let lifetime;

beforeEach(() => {
    jest.useFakeTimers();
    lifetime = [];
    running.length = 0;
});
afterEach(() => {
    for (const pool of lifetime) pool.dispose();
    jest.useRealTimers();
    expect(live.size).toBe(0);
});

function openPool(options = {}) {
    const start = () => {
        const thread = {
            postMessage() {},
            addEventListener() {},
            removeEventListener() {},
            terminate: () => live.delete(thread),
        };
        live.add(thread);
        return thread;
    };
    const pool = new WorkerPool({ start, jobsPerThread: 1, size: 2, signal: new AbortController().signal, ...options });
    lifetime.push(pool);
    return pool;
}

const advanceAsync = (milliseconds = 0) => jest.advanceTimersByTimeAsync(milliseconds);
const runningNames = () => running.map(({ name }) => name);

/** Adds jobs that run until `finishAsync` ends them. */
function addJobs(pool, name, count = 1, options = {}) {
    const run = () => new Promise((finish) => running.push({ name, finish }));
    for (let index = 0; index < count; index++) pool.runAsync(run, options).catch(() => {});
}

async function finishAsync(name) {
    running.splice(runningNames().indexOf(name), 1)[0].finish();
    await advanceAsync();
}

test("a thread ends when idle and never when busy, and the next one is set up again", async () => {
    const setUp = jest.fn(async () => {});
    const pool = openPool({ setUp });
    addJobs(pool, "long");
    await advanceAsync(10 * IDLE_MS);
    await finishAsync("long");
    await advanceAsync(IDLE_MS - 1);
    expect(live.size).toBe(1);
    await advanceAsync(1);
    expect([live.size, jest.getTimerCount()]).toEqual([0, 0]);
    expect(await pool.runAsync(async () => "done")).toBe("done");
    expect(setUp).toHaveBeenCalledTimes(2);
});

test("of all the pools that were edited, the last keeps one thread for a while", async () => {
    const setUp = jest.fn(async () => {});
    const pools = [openPool(), openPool(), openPool({ setUp })];
    const editAsync = (pool) => pool.runAsync(async () => {}, { priority: "edit" });
    for (const pool of pools) await editAsync(pool);
    await advanceAsync(STANDBY_MS);
    await editAsync(pools[2]);
    expect([live.size, setUp.mock.calls.length]).toEqual([1, 1]);
    await advanceAsync(IDLE_MS + STANDBY_MS);
    expect([live.size, jest.getTimerCount()]).toEqual([0, 0]);
});

test("a set-up that fails only after a rest may be retried, and leaves no broken worker", async () => {
    const setUp = jest.fn(async () => {});
    const pool = openPool({ setUp });
    await pool.runAsync(async () => {});
    await advanceAsync(IDLE_MS);
    setUp.mockRejectedValue(new Error("The module could not be loaded."));
    await expect(pool.runAsync(async () => {})).rejects.toBeInstanceOf(TransientError);
    setUp.mockResolvedValue();
    expect(await pool.runAsync(async () => "done")).toBe("done");
});

test("a pool's jobs run by priority, and an edit waits for none of them", async () => {
    const pool = openPool({ size: 1 });
    addJobs(pool, "first");
    for (const priority of ["background", "visible", "exact", "edit"]) addJobs(pool, priority, 1, { priority });
    await advanceAsync();
    expect(runningNames()).toEqual(["first", "edit"]);
    await finishAsync("edit");
    const order = [];
    while (running.length > 0) {
        order.push(...runningNames());
        await finishAsync(running[0].name);
    }
    expect(order).toEqual(["first", "exact", "visible", "background"]);
});

test("spare slots pass to the pool with the more important jobs, and the other keeps one", async () => {
    addJobs(openPool({ size: SLOTS }), "background", 9 * SLOTS, { priority: "background" });
    addJobs(openPool({ size: SLOTS }), "visible", 9 * SLOTS);
    await advanceAsync();
    for (let index = 0; index < SLOTS; index++) await finishAsync("background");
    expect(runningNames().toSorted()).toEqual(["background", ...Array(SLOTS - 1).fill("visible")]);
});

test("a job takes no worker while it fetches", async () => {
    const pool = openPool({ size: 1 });
    let arrive;
    addJobs(pool, "fetched", 1, { prepareAsync: () => new Promise((resolve) => (arrive = resolve)) });
    expect(await pool.runAsync(async () => "done")).toBe("done");
    expect(running).toEqual([]);
    arrive();
    await advanceAsync();
    expect(runningNames()).toEqual(["fetched"]);
});

test("a pool gets all the threads that it asks for, even beyond the limit", async () => {
    addJobs(openPool({ size: THREAD_LIMIT + 4 }), "bake", 3 * THREAD_LIMIT);
    await advanceAsync();
    expect([running.length, live.size]).toEqual([THREAD_LIMIT + 4, THREAD_LIMIT + 4]);
});

test("many pools at once stay within the limit on threads, and all finish", async () => {
    for (let index = 0; index < 4 * THREAD_LIMIT; index++) addJobs(openPool(), "load", 3);
    await advanceAsync();
    let finished = 0;
    for (; running.length > 0; finished++) {
        expect(live.size).toBeLessThanOrEqual(THREAD_LIMIT);
        await finishAsync("load");
    }
    expect(finished).toBe(12 * THREAD_LIMIT);
});

test.each([1, THREAD_LIMIT])("%i hung pools block no other", async (count) => {
    for (let index = 0; index < count; index++) addJobs(openPool({ size: SLOTS }), "hung", 2 * SLOTS);
    addJobs(openPool(), "other", 1, { priority: "background" });
    await advanceAsync(count === 1 ? 0 : count * 1000);
    expect(runningNames()).toContain("other");
});
