import { wrap, type Endpoint, type Remote } from "comlink";
import { TerrainError } from "../core/terrainError.js";
import { TransientError } from "../core/retries.js";
import type { ProgressMessage } from "./messages.js";
import { hasRoomForThread, makeRoomForThread, PRIORITIES, schedule, trackThread } from "./scheduler.js";
import type { Priority, ScheduledPool } from "./scheduler.js";
import type { SoilWorker } from "./soil.worker.js";
import { countCores, IS_NODE, type Thread } from "./threads.js";
import { loadWorkerAsync, type WorkerName, type WorkerOptions } from "./workerScripts.js";

const MAX_DEFAULT_SIZE = 6;
/** A second job waits inside the worker, so that a busy main thread does not leave it idle. */
const JOBS_PER_THREAD = 2;
/** A job fails when this many workers have died while running it. */
const ATTEMPTS = 2;

export interface PoolOptions<Api> {
    start(): Thread;
    /** Runs on each new worker before its first job. Idle workers end, so this must give a worker all the state that jobs rely on. */
    setUp?(worker: Remote<Api>): Promise<unknown>;
    /** The most workers, apart from one for edits. Defaults to one fewer than the cores, from 2 to 6. */
    size?: number;
    /** Jobs that a worker holds at once. Short jobs do better with more. */
    jobsPerThread?: number;
    /** Milliseconds that an idle worker lives, if not the usual few seconds. */
    idleMs?: number;
    /** Disposes the pool. */
    signal: AbortSignal;
    onProgress?(fraction: number): void;
}

interface JobOptions {
    /** Cancels the job if it has not started. */
    signal?: AbortSignal;
    /** Default `"visible"`. An `"edit"` job never waits for a slot. */
    priority?: Priority;
    /** A job runs again if its worker dies. Give 1 for a job that moves its only copy of some data to the worker. */
    attempts?: number;
    /** The worker takes no further job until this one ends. For a job that changes the worker's state. */
    isAlone?: boolean;
    /** Fetches what the job needs. It runs once, before the job is queued, so no worker waits for it. If it rejects, so does the job. */
    prepareAsync?(): Promise<unknown>;
}

interface Job<Api> extends JobOptions {
    run(worker: Remote<Api>): Promise<unknown>;
    resolve(value: never): void;
    reject(error: unknown): void;
    /** Its priority's index in `PRIORITIES`. */
    rank: number;
    attemptsLeft: number;
}

interface PooledWorker<Api> {
    thread: Thread;
    api: Remote<Api>;
    /** The result of `setUp`. */
    ready?: Promise<unknown>;
    jobs: Job<Api>[];
    end(): void;
}

/**
 * Comlink holds an endpoint for as long as its proxy lives, and a thread's listeners lead back to the proxy. Given the thread itself,
 * it would keep every ended worker for ever, and with it the pool and its owner.
 */
function weakEndpointOf(thread: Thread): Endpoint {
    const weak = new WeakRef(thread);
    return {
        postMessage: (message, transfer) => weak.deref()?.postMessage(message, transfer),
        addEventListener: (type, listener) => weak.deref()?.addEventListener(type, listener),
        removeEventListener: (type, listener) => weak.deref()?.removeEventListener(type, listener),
    };
}

function leastBusy<Api>(workers: PooledWorker<Api>[]): PooledWorker<Api> | undefined {
    return workers.sort((a, b) => a.jobs.length - b.jobs.length)[0];
}

/** Workers of one script. They start when there is work, end when idle, and are replaced if they die. Jobs run by priority, then in order. */
export class WorkerPool<Api> implements ScheduledPool {
    public readonly size: number;
    private readonly _jobsPerThread: number;
    /** The oldest first. */
    private _workers: PooledWorker<Api>[] = [];
    private readonly _queue: Job<Api>[] = [];
    private readonly _onAbort = (): void => this.dispose();
    /** Its oldest worker may become the scheduler's standby thread. */
    private _mayStandBy = false;
    private _hasBeenSetUp = false;
    private _isDisposed = false;

    public constructor(private readonly _options: PoolOptions<Api>) {
        this.size = _options.size ?? Math.min(Math.max(countCores() - 1, 2), MAX_DEFAULT_SIZE);
        this._jobsPerThread = _options.jobsPerThread ?? JOBS_PER_THREAD;
        _options.signal.throwIfAborted();
        // All pools of a terrain listen to the same signal, and Node warns of a leak beyond ten listeners.
        if (IS_NODE) process.getBuiltinModule("node:events").setMaxListeners(0, _options.signal);
        _options.signal.addEventListener("abort", this._onAbort);
        // The first worker loads while the caller prepares its job.
        if (hasRoomForThread()) this._startWorker();
    }

    /** How many jobs keep every worker busy. */
    public get capacity(): number {
        return this.size * this._jobsPerThread;
    }

    public get jobCount(): number {
        return this._workers.reduce((count, { jobs }) => count + jobs.length, this._queue.length);
    }

    /** A pool whose jobs are all running comes first, since its slots cannot be taken back. */
    public get rank(): number {
        return this._queue[0]?.rank ?? 0;
    }

    /** Calls `run` when a worker is free. */
    public async runAsync<Result>(run: (worker: Remote<Api>) => Promise<Result>, options: JobOptions = {}): Promise<Result> {
        const { priority = "visible", attempts = ATTEMPTS } = options;
        // In a browser someone is watching, so even the first edit must show at once.
        this._mayStandBy ||= IS_NODE ? priority === "edit" : priority !== "background";
        if (options.prepareAsync) await options.prepareAsync();
        return new Promise((resolve, reject) => {
            this._enqueue({ ...options, run, resolve, reject, rank: PRIORITIES.indexOf(priority), attemptsLeft: attempts });
            schedule(this);
        });
    }

    /** Makes each worker run `setUp` again before its next job. */
    public setUpAgain(): void {
        for (const worker of this._workers) worker.ready = undefined;
    }

    /** Stops all workers at once. Their jobs reject. */
    public dispose(): void {
        this._isDisposed = true;
        this._options.signal.removeEventListener("abort", this._onAbort);
        for (const worker of this._workers) worker.end();
        schedule(this);
    }

    public startJobs(slots: number): void {
        while (this._queue.length > 0) {
            const [job] = this._queue;
            try {
                if (this._isDisposed || job.signal?.aborted) throw new TerrainError("The work was cancelled.");
                const worker = job.priority === "edit" ? this._findWorkerForEdit() : this._findWorker(slots);
                if (!worker) return;
                void this._runOnAsync(worker, job);
            } catch (error) {
                job.reject(error);
            }
            this._queue.shift();
        }
    }

    private _enqueue(job: Job<Api>): void {
        const previous = this._queue.findLastIndex(({ rank }) => rank <= job.rank);
        this._queue.splice(previous + 1, 0, job);
    }

    /** Only the oldest `slots` workers take ordinary jobs. The others stay free for edits, or end. */
    private _findWorker(slots: number): PooledWorker<Api> | undefined {
        const count = this._workers.length;
        if (count === 0) return makeRoomForThread() ? this._startWorker() : undefined;
        const worker = leastBusy(this._workers.slice(0, slots).filter(({ jobs }) => !jobs.some((job) => job.isAlone)));
        if (worker?.jobs.length !== 0 && count < slots && hasRoomForThread(this.size)) return this._startWorker();
        return worker && worker.jobs.length < this._jobsPerThread ? worker : undefined;
    }

    /** A long job cannot be interrupted, so an edit gets a new worker if all the others have ordinary jobs. */
    private _findWorkerForEdit(): PooledWorker<Api> {
        const free = this._workers.filter(({ jobs }) => jobs.every((job) => job.priority === "edit"));
        return leastBusy(free) ?? this._startWorker();
    }

    private _startWorker(): PooledWorker<Api> {
        const thread = this._options.start();
        const api = wrap<Api>(weakEndpointOf(thread));
        const worker: PooledWorker<Api> = { thread, api, jobs: [], end: () => this._endWorker(worker) };
        thread.addEventListener("message", (event) => {
            const { progress } = Object((event as MessageEvent).data) as Partial<ProgressMessage>;
            if (progress !== undefined) this._options.onProgress?.(progress);
        });
        thread.addEventListener("error", (event) => {
            event.preventDefault?.();
            const advice = thread.advice ?? "its file must exist, and a Content Security Policy must allow it";
            const cause = (event as ErrorEvent).message || `it could not be started; ${advice}`;
            this._endWorker(worker, new TransientError(`A terrain worker failed: ${cause}.`));
            schedule(this);
        });
        this._workers.push(worker);
        this._setJobs(worker, []);
        return worker;
    }

    private _setJobs(worker: PooledWorker<Api>, jobs: Job<Api>[]): void {
        worker.jobs = jobs;
        worker.thread.keepAlive?.(jobs.length > 0);
        trackThread(
            worker.end,
            jobs.length > 0 ? "busy" : "idle",
            this._mayStandBy && worker === this._workers[0],
            this._options.idleMs,
        );
    }

    private async _runOnAsync(worker: PooledWorker<Api>, job: Job<Api>): Promise<void> {
        this._setJobs(worker, [...worker.jobs, job]);
        try {
            worker.ready ??= this._setUpAsync(worker);
            await worker.ready;
            if (worker.jobs.includes(job)) job.resolve((await job.run(worker.api)) as never);
        } catch (error) {
            job.reject(error);
        }
        const others = worker.jobs.filter((other) => other !== job);
        if (this._workers.includes(worker)) this._setJobs(worker, others);
        schedule(this);
    }

    /** A set-up that has worked before can still fail, such as when a module cannot be fetched again. That is worth retrying. */
    private async _setUpAsync(worker: PooledWorker<Api>): Promise<void> {
        try {
            await this._options.setUp?.(worker.api);
            this._hasBeenSetUp = true;
        } catch (error) {
            if (!this._hasBeenSetUp) throw error;
            this._endWorker(worker, new TransientError(`A terrain worker failed: ${(error as Error).message}`, { cause: error }));
        }
    }

    /** Its jobs go back into the queue, unless this was their last attempt. */
    private _endWorker(worker: PooledWorker<Api>, failure?: TerrainError): void {
        if (!this._workers.includes(worker)) return;
        this._workers = this._workers.filter((other) => other !== worker);
        trackThread(worker.end, "ended");
        worker.thread.terminate();
        for (const job of worker.jobs.splice(0)) {
            job.attemptsLeft--;
            if (failure && job.attemptsLeft === 0) job.reject(failure);
            else this._enqueue(job);
        }
    }
}

/** The options of a pool's owner. `signal` disposes the pool. */
export interface PoolOwner extends WorkerOptions {
    signal: AbortSignal;
}

/** Opens a pool on one of the library's workers. Soil workers are also connected to the image decoders. */
export async function openPoolAsync<Api>(
    name: WorkerName,
    owner: PoolOwner,
    size?: number,
    jobsPerThread?: number,
): Promise<WorkerPool<Api>> {
    const [start, decoders] = await Promise.all([
        loadWorkerAsync(name, owner),
        name === "soil" ? import("./imageDecoders.js") : undefined,
    ]);
    const setUp = async (worker: unknown): Promise<void> => decoders?.connectImageDecoders(worker as Remote<SoilWorker>, owner);
    return new WorkerPool<Api>({ start, setUp, signal: owner.signal, size, jobsPerThread });
}

/** Starts a worker for one job. */
export async function runOnceAsync<Api, Result>(
    name: WorkerName,
    owner: PoolOwner,
    run: (worker: Remote<Api>) => Promise<Result>,
    priority?: Priority,
): Promise<Result> {
    const pool = await openPoolAsync<Api>(name, owner, 1);
    return pool.runAsync(run, { attempts: 1, priority }).finally(() => pool.dispose());
}
