import type { Remote } from "comlink";
import { checkNumber } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { WorkerPool } from "../workers/workerPool.js";

export interface GeneratorValues {
    seed: number;
    params: unknown;
}

/** A generator's inputs, which can be changed while its terrain lives. */
export interface GeneratorControl extends Readonly<GeneratorValues> {
    /** The built-in world's parameters, where the generator is not the user's. */
    readonly defaults: object | undefined;
    /** The params as workers get them. Only a game with a generator downloads it. */
    copyParams(params: unknown): unknown;
    /** Resolves when the exact ground has followed. If the values are refused, nothing changes. */
    changeAsync(values: Partial<GeneratorValues>): Promise<void>;
}

/** The params as workers get them. The caller may go on to change its own. */
export function copyParams<Params>(params: Params): Params {
    const parts = new Set<unknown>([params]);
    const prototypes = new Set<object | null>();
    for (const part of parts) {
        if (!Array.isArray(part) && Object.prototype.toString.call(part) !== "[object Object]") continue;
        prototypes.add(Object.getPrototypeOf(part));
        for (const value of Object.values(part!)) if (typeof value === "object") parts.add(value);
    }
    // A copy has no getters: a Vector3 would have no x, and the world would be all holes.
    for (const prototype of prototypes) {
        const members = Object.entries(Object.getOwnPropertyDescriptors(prototype ?? {}));
        const getter = members.find(([name, { get }]) => get && name !== "__proto__")?.[0];
        if (getter)
            throw new TerrainError(`params must be plain data: a copy of its ${prototype!.constructor.name} has no ${getter}.`);
    }
    try {
        return structuredClone(params);
    } catch (error) {
        throw TerrainError.From(error, "params must be plain data");
    }
}

/** `setup` is what the pool gives each new worker, and is changed in place. `tryOut` generates a little, to find bad values early. */
export function controlGenerator<Setup extends GeneratorValues, Api extends { setUp(setup: Setup): Promise<void> }>(
    pool: WorkerPool<Api>,
    setup: Setup,
    defaults: object | undefined,
    tryOut: (worker: Remote<Api>) => Promise<unknown>,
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
        copyParams,
        async changeAsync({ seed = setup.seed, params = setup.params }) {
            checkNumber("seed", seed, -Number.MAX_VALUE, Number.MAX_VALUE);
            const next = { ...setup, seed, params };
            const before = { ...setup };
            const useAsync = (values: Setup): Promise<void> => {
                Object.assign(setup, values);
                pool.setUpAgain();
                return refreshAsync();
            };
            await pool.runAsync(
                async (worker) => {
                    const api = worker as unknown as Api;
                    await api.setUp(next);
                    try {
                        await tryOut(worker);
                    } catch (error) {
                        await api.setUp(before);
                        throw error;
                    }
                },
                { isAlone: true },
            );
            try {
                await useAsync(next);
            } catch (error) {
                await useAsync(before);
                throw error;
            }
        },
    };
}
