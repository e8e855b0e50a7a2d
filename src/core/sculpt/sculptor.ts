// How the editing tools reach ground of any shape, such as a mesh or an offset map.
import type { History } from "../edit/history.js";
import type { ErosionOptions } from "../generation/erosion.js";
import type { Point } from "../point.js";

/** One use of a brush, with checked options. It is plain data, so it can be sent to a worker. It is in world space. */
export interface BallBrush {
    mode: "raise" | "lower" | "push" | "smooth" | "flatten" | "restore" | "erode";
    center: Point;
    radius: number;
    /** The fraction of the radius that has the full effect. */
    hardness: number;
    /** Raising, lowering and pushing move the centre by this many metres. Other modes move it by this many at most. */
    amount: number;
    /** For pushing: a unit vector. */
    direction?: Point;
    erosion?: ErosionOptions;
    /** The terrain's row-major matrix, which rotates only about y. */
    toWorld: number[];
}

/** The sculpting of one ground in a save: plain values and typed arrays. docs/saved-format.md gives the layouts. */
export type SavedSculpting = Record<string, unknown>;

/** Changes the shape of one ground, and raises the ground's events. The edit queue makes one call at a time. */
export interface Sculptor {
    /** Resolves when queries show the change. If it rejects, nothing has changed. */
    sculptAsync(brush: BallBrush, history: History, signal: AbortSignal): Promise<void>;
    /** Drops all sculpting, in a way that can be undone. */
    clear(history: History): void;
    /** Returns arrays that later edits leave alone, or undefined if nothing is sculpted. */
    save(): SavedSculpting | undefined;
    /** Checks the sculpting in a save, and applies it to ground that has just been opened. */
    restoreAsync(saved: SavedSculpting): Promise<void>;
}

/** A ground's sculptor, whose code is downloaded on first use. */
export interface LazySculptor {
    /** Always resolves to the same sculptor, and sets `loaded`. */
    loadAsync(): Promise<Sculptor>;
    loaded?: Sculptor;
}
