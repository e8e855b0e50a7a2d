import { wrap, type Endpoint, type Remote } from "comlink";
import { TerrainError } from "../core/terrainError.js";
import { TransientError } from "../core/tree/retries.js";
import type { ProgressMessage } from "./messages.js";
import type { SoilWorker } from "./soil.worker.js";
import { countCores, type Thread } from "./threads.js";
import { loadWorkerAsync, type WorkerName, type WorkerOptions } from "./workerScripts.js";

const MAX_THREADS = 6;
/** A second job waits inside the worker, so that a busy main thread does not leave it idle. */
const JOBS_PER_THREAD = 2;
/** A job that has taken down this many workers is given up. */
const ATTEMPTS = 2;

export interface PoolOptions<Api> {
    start(): Thread;
    /** Runs on each new worker before its first job. */
    setUp?(worker: Remote<Api>): Promise<unknown>;
    /** Defaults to one fewer than the cores, from 2 to 6. */
    size?: number;
    /** Jobs that a worker holds at once. More suit short ones. */
    jobsPerThread?: number;
    /** Disposes the pool. */
    signal: AbortSignal;
    onProgress?(fraction: number): void;
}

interface Job<Api> {
    run(worker: Remote<Api>): Promise<unknown>;
    resolve(value: never): void;
    reject(error: unknown): void;
    signal?: AbortSignal;
    attemptsLeft: number;
    isUrgent?: boolean;
    isAlone?: boolean;
}

interface JobOptions {
    signal?: AbortSignal;
    attempts?: number;
    isUrgent?: boolean;
    /** Its worker takes no further job until it ends, as one that changes the worker's state needs. */
    isAlone?: boolean;
    /** Fetches what the job needs. It runs once, before the job is queued, so no worker waits for it. If it rejects, so does the job. */
    prepareAsync?(): Promise<unknown>;
}

interface Member<Api> {
    thread: Thread;
    worker: Remote<Api>;
    ready: Promise<unknown> | undefined;
    jobs: Set<Job<Api>>;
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

/** Workers that start when there is work for them, and are replaced if they die. Jobs run in the order given, the urgent first. */
export class WorkerPool<Api> {
    private readonly _size: number;
    private readonly _jobsPerThread: number;
    private readonly _members = new Set<Member<Api>>();
    private readonly _queue: Job<Api>[] = [];
    private _reserve: Member<Api> | undefined;
    private readonly _onAbort = (): void => this.dispose();
    private _isDisposed = false;

    public constructor(private readonly _options: PoolOptions<Api>) {
        this._size = _options.size ?? Math.min(Math.max(countCores() - 1, 2), MAX_THREADS);
        this._jobsPerThread = _options.jobsPerThread ?? JOBS_PER_THREAD;
        _options.signal.throwIfAborted();
        _options.signal.addEventListener("abort", this._onAbort);
        // The first worker loads while the caller prepares its job.
        this._addMember();
    }

    /** How many jobs keep every worker busy. */
    public get capacity(): number {
        return this._size * this._jobsPerThread;
    }

    /** Calls `run` when a worker is free, unless `signal` has aborted by then. It is called again if the worker dies, so a job that gives its only copy of some data away should have one attempt. */
    public async runAsync<Result>(
        run: (worker: Remote<Api>) => Promise<Result>,
        { signal, attempts = ATTEMPTS, isUrgent, isAlone, prepareAsync }: JobOptions = {},
    ): Promise<Result> {
        if (prepareAsync) await prepareAsync();
        return new Promise((resolve, reject) => {
            this._queue[isUrgent ? "unshift" : "push"]({
                run,
                resolve,
                reject,
                signal,
                attemptsLeft: attempts,
                isUrgent,
                isAlone,
            });
            this._dispatch();
        });
    }

    /** Has `setUp` run on each worker again, before its next job. */
    public setUpAgain(): void {
        for (const member of this._members) member.ready = undefined;
    }

    /** Stops all workers at once. Their jobs reject. */
    public dispose(): void {
        this._isDisposed = true;
        this._options.signal.removeEventListener("abort", this._onAbort);
        for (const member of this._members) this._remove(member);
        this._dispatch();
    }

    private _dispatch(): void {
        while (this._queue.length > 0) {
            const [job] = this._queue;
            try {
                if (this._isDisposed || job.signal?.aborted) throw new TerrainError("The work was cancelled.");
                const member = job.isUrgent ? this._findUrgentRoom() : this._findRoom();
                if (!member) return;
                void this._runOnAsync(member, job);
            } catch (error) {
                job.reject(error);
            }
            this._queue.shift();
        }
    }

    private _findRoom(): Member<Api> | undefined {
        const members = [...this._members].filter((member) => member !== this._reserve);
        const open = members.filter(({ jobs }) => ![...jobs].some((job) => job.isAlone));
        const [idlest] = open.sort((a, b) => a.jobs.size - b.jobs.size);
        if (members.length < this._size && (!idlest || idlest.jobs.size > 0)) return this._addMember();
        return idlest && idlest.jobs.size < this._jobsPerThread ? idlest : undefined;
    }

    /** A long job cannot be interrupted, so urgent ones have a worker of their own, from the first time that all others are busy. */
    private _findUrgentRoom(): Member<Api> {
        if (this._reserve && !this._members.has(this._reserve)) this._reserve = undefined;
        const members = [...this._members].filter(({ jobs }) => [...jobs].every((job) => job.isUrgent));
        return members.sort((a, b) => a.jobs.size - b.jobs.size)[0] ?? (this._reserve ??= this._addMember());
    }

    private _addMember(): Member<Api> {
        const thread = this._options.start();
        const member: Member<Api> = { thread, worker: wrap<Api>(weakEndpointOf(thread)), ready: undefined, jobs: new Set() };
        thread.addEventListener("message", (event) => {
            const { progress } = Object((event as MessageEvent).data) as Partial<ProgressMessage>;
            if (progress !== undefined) this._options.onProgress?.(progress);
        });
        thread.addEventListener("error", (event) => {
            event.preventDefault?.();
            const cause =
                (event as ErrorEvent).message ||
                `it could not be started; ${thread.advice ?? "its file must exist, and a Content Security Policy must allow it"}`;
            this._remove(member, new TransientError(`A terrain worker failed: ${cause}.`));
            this._dispatch();
        });
        thread.keepAlive?.(false);
        this._members.add(member);
        return member;
    }

    private async _runOnAsync(member: Member<Api>, job: Job<Api>): Promise<void> {
        member.jobs.add(job);
        member.thread.keepAlive?.(true);
        try {
            await (member.ready ??= this._options.setUp?.(member.worker));
            if (member.jobs.has(job)) job.resolve((await job.run(member.worker)) as never);
        } catch (error) {
            job.reject(error);
        }
        member.jobs.delete(job);
        if (member.jobs.size === 0) member.thread.keepAlive?.(false);
        this._dispatch();
    }

    private _remove(member: Member<Api>, failure?: TerrainError): void {
        if (!this._members.delete(member)) return;
        member.thread.terminate();
        for (const job of member.jobs) {
            if (failure && --job.attemptsLeft === 0) job.reject(failure);
            else this._queue.unshift(job);
        }
        member.jobs.clear();
    }
}

/** Whom a pool works for. `signal` disposes it. */
export interface PoolOwner extends WorkerOptions {
    signal: AbortSignal;
}

/** Opens a pool on one of the library's workers. Soil workers are also given the way to the image decoders. */
export async function openPoolAsync<Api>(
    name: WorkerName,
    owner: PoolOwner,
    size?: number,
    jobsPerThread?: number,
): Promise<WorkerPool<Api>> {
    const start = await loadWorkerAsync(name, owner);
    const setUp = async (worker: unknown): Promise<void> => {
        const { connectImageDecodersAsync } = await import("./imageDecoders.js");
        await connectImageDecodersAsync(worker as Remote<SoilWorker>, owner);
    };
    return new WorkerPool<Api>({ start, setUp: name === "soil" ? setUp : undefined, signal: owner.signal, size, jobsPerThread });
}

/** Starts a worker for one job. */
export async function runOnceAsync<Api, Result>(
    name: WorkerName,
    owner: PoolOwner,
    run: (worker: Remote<Api>) => Promise<Result>,
): Promise<Result> {
    const pool = await openPoolAsync<Api>(name, owner, 1);
    return pool.runAsync(run, { attempts: 1 }).finally(() => pool.dispose());
}
