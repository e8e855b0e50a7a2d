// The package ships no types. Its version is pinned, and it is bundled into the workers, because we extend these members.
declare module "delatin" {
    export default class Delatin {
        public constructor(data: ArrayLike<number>, width: number, height: number);
        public readonly data: ArrayLike<number>;
        public readonly width: number;
        public readonly height: number;
        /** x and y of each vertex. */
        public readonly coords: number[];
        /** Three vertices a triangle, clockwise. */
        public readonly triangles: number[];
        public run(maxError: number): void;
        public refine(): void;
        public getMaxError(): number;
        /** For each edge of each triangle, the same edge in the neighbour, or -1. */
        protected readonly _halfedges: number[];
        /** x and y of the sample that would split each triangle. */
        protected readonly _candidates: number[];
        protected _findCandidate(ax: number, ay: number, bx: number, by: number, cx: number, cy: number, triangle: number): void;
        protected _queuePush(triangle: number, error: number): void;
        protected _queuePop(): number;
        protected _queueRemove(triangle: number): void;
    }
}
