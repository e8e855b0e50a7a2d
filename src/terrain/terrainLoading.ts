import { TerrainError } from "../core/terrainError.js";

export interface LoadingOptions {
    /** Called while the terrain loads, with a fraction that rises to 1 and the name of the stage. */
    onProgress?: (fraction: number, stage: string) => void;
    /** Cancels the loading. It has no effect afterwards. */
    signal?: AbortSignal;
}

/** Runs `loadAsync` and reports its progress. It rejects as soon as loading fails, is cancelled, or the terrain is disposed. */
export function superviseLoadingAsync(
    { signal, onProgress }: LoadingOptions,
    lifetime: AbortSignal,
    loadAsync: (report: (fraction: number, stage: string) => void, fail: (error: TerrainError) => void) => Promise<void>,
): Promise<void> {
    let progress = 0;
    return new Promise((resolve, reject) => {
        const report = (fraction: number, stage: string): void => {
            if (lifetime.aborted || progress >= 1) return;
            progress = Math.max(progress, fraction);
            try {
                onProgress?.(progress, stage);
            } catch (error) {
                reject(TerrainError.From(error, "onProgress threw"));
            }
        };
        const cancel = (): void => reject(new TerrainError("Loading the terrain was aborted.", { cause: signal?.reason }));
        if (signal?.aborted) return cancel();
        signal?.addEventListener("abort", cancel);
        lifetime.addEventListener("abort", () => reject(lifetime.reason));
        report(0, "Starting");
        loadAsync(report, reject)
            .then(() => report(1, "Ready"))
            .then(resolve, reject)
            .finally(() => signal?.removeEventListener("abort", cancel));
    });
}
