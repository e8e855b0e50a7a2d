import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { FeatureOptions } from "./featureOptions.js";

/** The options of one kind of feature. */
export type OptionsOfKind<Kind extends FeatureOptions["kind"]> = Extract<FeatureOptions, { kind: Kind }>;

/** One of a terrain's features. Each call that changes it is one step of undo, and resolves when queries show the change. */
export interface TerrainFeature<Options extends FeatureOptions = FeatureOptions> {
    /** It never changes, and saves keep it. */
    readonly id: string;
    readonly kind: Options["kind"];
    /** The options as they were given, with their defaults, in world coordinates. They are frozen. */
    readonly options: Readonly<Options>;
    /** What did not turn out as the options asked, in words for a person. */
    readonly warnings: readonly string[];
    /** True while it is not in `terrain.features`. Undo brings the same object back. */
    readonly isRemoved: boolean;
    /** The length in metres of a road's or a river's centre line. Undefined for other kinds, and while it is hidden. */
    readonly length: number | undefined;
    /** Where each of a road's bridges starts and ends, as shares for `getPointAt`. Empty for other kinds. */
    readonly bridges: readonly { readonly from: number; readonly to: number }[];
    /** The world height of a lake's water. Undefined for other kinds, and while it is hidden. */
    readonly level: number | undefined;
    /** The world height of a site. Undefined for other kinds, and while it is hidden. */
    readonly y: number | undefined;
    /**
     * Finds a point on the centre line of a road or a river. It throws for other kinds, and while the feature is hidden.
     * @param share How far along the line, by length, from 0 to 1.
     * @returns A new vector, in the world.
     */
    getPointAt(share: number): Vector3;
    /**
     * Changes some of the options. If it is called faster than the ground can follow, as in a drag, only the latest call is solved.
     * @param options The options to change. One that is given as `undefined` goes back to its default.
     */
    updateAsync(options: Partial<Options>): Promise<void>;
    /** Removes the feature. The ground, its soils and its plants are then as if it had never been there. */
    removeAsync(): Promise<void>;
    /**
     * Moves the feature in the list. Later features lie over earlier ones.
     * @param index Its new index in `terrain.features`.
     */
    moveAsync(index: number): Promise<void>;
}
