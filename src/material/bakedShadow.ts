import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { GroundChange } from "../core/groundChange.js";
import type { Point } from "../core/point.js";
import type { ChunkData } from "../core/tree/chunkData.js";

/** A terrain's static shadow, as the lookup and the generator see it. */
export interface BakedShadow {
    /** A heightfield's is swept. Ground with overhangs has a map in the light's space. */
    readonly kind: "sweep" | "map";
    readonly isSettled: boolean;
    /** False while shaders that it needs are compiling. */
    readonly isReady?: boolean;
    readonly bytes: number;
    /** True if a setting has changed that only a new shadow can follow. */
    readonly isOutdated?: boolean;
    /** Once a frame. `direction` is the light's, as a unit vector; `sunSize` is in radians; the eye is in the terrain's space. */
    update(direction: Vector3, sunSize: number, eye: Point | undefined, deadline: number): void;
    /** Once a frame, while a camera's targets are being gathered. */
    draw?(direction: Vector3): void;
    /** Only for a sweep: whether the short form of its lookup is right for a chunk in this frame. */
    takesTwoReads?(chunk: ChunkData): boolean;
    /** `chunk` is given if the receiver is the terrain's own ground. */
    bind(effect: Effect, chunk?: ChunkData): void;
    /** Only for a shadow that does not follow the chunks by itself. */
    invalidate?(change: GroundChange): void;
    /** After a context loss. */
    restore(): void;
    dispose(): void;
}
