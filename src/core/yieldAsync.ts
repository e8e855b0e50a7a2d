/** Elements that one task may copy: a few milliseconds' worth, with the page faults of fresh memory. */
export const ELEMENTS_PER_TASK = 1 << 19;

/** Ends the current task. Unlike a timer, a message is not delayed, in a hidden tab either. */
export function yieldAsync(): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    return new Promise((resolve) => {
        port1.onmessage = () => {
            port1.close();
            resolve();
        };
        port2.postMessage(0);
    });
}

/** Rejects as soon as the signal aborts, so that no timer outlives a terrain. */
export async function pauseAsync(milliseconds: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    await new Promise<void>((resolve) => {
        const end = (): void => {
            clearTimeout(timer);
            signal.removeEventListener("abort", end);
            resolve();
        };
        const timer = setTimeout(end, milliseconds);
        signal.addEventListener("abort", end);
    });
    signal.throwIfAborted();
}
