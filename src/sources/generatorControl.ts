import { checkNumber } from "../core/settings.js";
import type { WorkerPool } from "../workers/workerPool.js";

export interface GeneratorValues {
    seed: number;
    params: unknown;
}

/** A generator's inputs, which can be changed while its terrain lives. */
export interface GeneratorControl extends Readonly<GeneratorValues> {
    /** The built-in world's parameters, where the generator is not the user's. */
    readonly defaults: object | undefined;
    /** Resolves when the exact ground has followed. If the values are refused, nothing changes. */
    changeAsync(values: Partial<GeneratorValues>): Promise<void>;
}

/** `setup` is what the pool gives each new worker, and is changed in place. */
export function controlGenerator<Setup extends GeneratorValues>(
    pool: WorkerPool<{ setUp(setup: Setup): Promise<void> }>,
    setup: Setup,
    defaults: object | undefined,
    refreshAsync: () => Promise<void>,
): GeneratorControl {
    return {
        get seed() {
            return setup.seed;
        },
        get params() {
            return setup.params;
        },
        defaults,
        async changeAsync({ seed = setup.seed, params = setup.params }) {
            checkNumber("seed", seed, -Number.MAX_VALUE, Number.MAX_VALUE);
            const next = { ...setup, seed, params: structuredClone(params) };
            await pool.runAsync((worker) => worker.setUp(next as never));
            Object.assign(setup, next);
            pool.setUpAgain();
            await refreshAsync();
        },
    };
}
