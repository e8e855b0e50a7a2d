// One scheduler serves every pool in the process, since a server may run many engines. Threads hold different scripts and users'
// code, so pools cannot share them. They share slots instead: a slot is the right to keep one thread busy.
import { countCores } from "./threads.js";

/** Most important first: showing an edit, ground that queries and colliders wait for, ground that is drawn, and all else. */
export const PRIORITIES = ["edit", "exact", "visible", "background"] as const;
export type Priority = (typeof PRIORITIES)[number];

/** A thread ends when it has had no job for this many milliseconds. */
export const IDLE_MS = 5000;
/** The standby thread lives this much longer. */
export const STANDBY_MS = 120_000;
/** While all threads are busy and some pool has none, one more may start after this many milliseconds. */
const STARVED_MS = 1000;
/** The limit on live threads is twice the cores, and at least this. */
export const MIN_THREAD_LIMIT = 16;

export interface ScheduledPool {
    /** The most slots that it can use. */
    readonly size: number;
    /** Its jobs that are queued or running. */
    readonly jobCount: number;
    /** The index in `PRIORITIES` of its most important job. */
    readonly rank: number;
    /** Starts queued jobs on at most `slots` threads. */
    startJobs(slots: number): void;
}

/** Ends a thread. It also stands for that thread here. */
type EndThread = () => void;

const poolsWithJobs = new Set<ScheduledPool>();
const liveThreads = new Set<EndThread>();
/** Each idle thread's timer, the longest idle first. */
const idleThreads = new Map<EndThread, ReturnType<typeof setTimeout>>();
/** A new thread's code runs several times slower until it is compiled, so one idle thread in the process is kept for the next edit. */
let standbyThread: EndThread | undefined;
let starvedTimer: ReturnType<typeof setTimeout> | undefined;
let mayExceedLimit = false;

/** A timer that does not keep Node running. */
function startTimer(callback: () => void, milliseconds: number): ReturnType<typeof setTimeout> {
    const timer = setTimeout(callback, milliseconds);
    (timer as { unref?(): void }).unref?.();
    return timer;
}

/**
 * Shares out the slots, and starts the jobs that fit. Call it whenever a job of `changed` is added or ends.
 * Every pool with jobs gets one slot, so that a hung generator blocks no other terrain. The rest go by priority.
 */
export function schedule(changed?: ScheduledPool): void {
    if (changed) poolsWithJobs.add(changed);
    const pools = [...poolsWithJobs].sort((a, b) => a.rank - b.rank);
    // There is one slot more than cores, since a worker often waits for the main thread. `bake --threads` may ask for more still.
    let spareSlots = Math.max(countCores() + 1, ...pools.map((pool) => pool.size));
    spareSlots -= pools.filter((pool) => pool.jobCount > 0).length;
    for (const pool of pools) {
        const extraSlots = Math.max(Math.min(pool.size - 1, pool.jobCount - 1, spareSlots), 0);
        spareSlots -= extraSlots;
        pool.startJobs(1 + extraSlots);
        if (pool.jobCount === 0) poolsWithJobs.delete(pool);
    }
    if (poolsWithJobs.size > 0) return;
    clearTimeout(starvedTimer);
    starvedTimer = undefined;
}

/** Whether a thread can start within the process's limit. A pool that is larger than the limit raises it. */
export function hasRoomForThread(poolSize = 0): boolean {
    return liveThreads.size < Math.max(MIN_THREAD_LIMIT, 2 * countCores(), poolSize);
}

/** Ends idle threads to make room for a pool that has none. If it returns false, the pool is scheduled again soon. */
export function makeRoomForThread(): boolean {
    for (const end of idleThreads.keys()) if (!hasRoomForThread()) end();
    if (hasRoomForThread()) return true;
    if (mayExceedLimit) {
        mayExceedLimit = false;
        return true;
    }
    // The busy threads may all be hung, so no pool waits for them for ever.
    starvedTimer ??= startTimer(() => {
        starvedTimer = undefined;
        mayExceedLimit = true;
        schedule();
        mayExceedLimit = false;
    }, STARVED_MS);
    return false;
}

/** Records what a thread is doing. The scheduler calls `end` once it has been idle for long, or to make room for another. */
export function trackThread(end: EndThread, state: "busy" | "idle" | "ended", mayStandBy = false, idleMs = IDLE_MS): void {
    clearTimeout(idleThreads.get(end));
    idleThreads.delete(end);
    if (standbyThread === end) standbyThread = undefined;
    if (state === "ended") liveThreads.delete(end);
    else liveThreads.add(end);
    if (state === "idle") startIdleTimer(end, idleMs, mayStandBy ? () => standBy(end) : end);
}

function standBy(end: EndThread): void {
    standbyThread?.();
    standbyThread = end;
    startIdleTimer(end, STANDBY_MS, end);
}

function startIdleTimer(thread: EndThread, milliseconds: number, callback: () => void): void {
    // Under a test's fake timers, a real one cannot be cleared, and so may fire while the thread is busy.
    const timer = startTimer(() => idleThreads.get(thread) === timer && callback(), milliseconds);
    idleThreads.set(thread, timer);
}
