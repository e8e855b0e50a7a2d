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

/** Rejects, when the time is up, if the signal has aborted. */
export async function pauseAsync(milliseconds: number, signal: AbortSignal): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    signal.throwIfAborted();
}
