import { transfer } from "comlink";

/** Sent by a worker in the middle of a long job. */
export interface ProgressMessage {
    progress: number;
}

/** Sent by a generator's worker once it listens. */
export interface ServingMessage {
    isServing: true;
}

/** Marks the buffers of all typed arrays in `value` to be moved to the other thread, not copied. Those inside a Map are copied. */
export function moved<Value>(value: Value): Value {
    const buffers = new Set<ArrayBufferLike>();
    const collect = (part: unknown): void => {
        if (ArrayBuffer.isView(part)) buffers.add(part.buffer);
        else if (typeof part === "object" && part !== null) Object.values(part).forEach(collect);
    };
    collect(value);
    return typeof value === "object" && value !== null ? transfer(value, [...buffers] as ArrayBuffer[]) : value;
}
