/** Three offsets at each point of a grid of any size that covers the heightmap: to the picture's right, upwards, and to its top. */
export type OffsetMap =
    /** An image: in red, green and blue, 128 is no offset and 255 is `range` metres. */
    | { url: string; range: number }
    /** Metres, three at each point, top row first. */
    | { values: ArrayLike<number>; columns: number; rows: number }
    /** No offsets yet, for ground that is to be pushed with a brush. */
    | true;

/** An offset map in memory, at its own size, with its top row first. */
export interface StoredOffsets {
    /** At each point: to the picture's right, upwards, and to its top. With two channels, the upward one is left out. */
    values: Int8Array | Int16Array | Float32Array;
    channels: 2 | 3;
    /** Metres for a value of 1. */
    unit: number;
    columns: number;
    rows: number;
}
