/** Elements that one task may copy: a few milliseconds' worth, with the page faults of fresh memory. */
export const ELEMENTS_PER_TASK = 1 << 19;

/** Yields to the event loop. It uses a message because, unlike a timer, that is not delayed, even in a hidden tab. */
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

/** Copies an array in slices, one slice a task, so that a large array does not freeze the page. */
export async function copyInSlicesAsync<Copy extends Pick<Float32Array, "set">>(
    source: ArrayLike<number>,
    copy: Copy,
    signal?: AbortSignal,
): Promise<Copy> {
    for (let start = 0; start < source.length; start += ELEMENTS_PER_TASK) {
        if (source.length > ELEMENTS_PER_TASK) await yieldAsync();
        signal?.throwIfAborted();
        const range = [start, start + ELEMENTS_PER_TASK] as const;
        copy.set(
            ArrayBuffer.isView(source)
                ? (source as Float32Array).subarray(...range)
                : Array.prototype.slice.call(source, ...range),
            start,
        );
    }
    return copy;
}
