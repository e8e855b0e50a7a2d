import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Triple } from "../core/exactSurface.js";

export interface SoilLookup {
    /** Takes a point in the terrain's own space. */
    soilOn(point: Triple): string | undefined;
}

/** Where a ray met the ground, in world coordinates. Make one to reuse with `raycastToRef`. */
export class TerrainHit {
    public readonly point = new Vector3();
    /** The unit normal of the triangle's front. On a double-sided triangle, that is the side that was hit. */
    public readonly normal = new Vector3();
    /** Metres from the ray's origin. */
    public distance = Infinity;
    /** The name of the soil there. It is computed only when it is read, since that costs more than the raycast. */
    declare public readonly soil: string;
    #lookup: SoilLookup | undefined;
    readonly #local = new Float64Array(3);

    /** Makes an empty hit, for `raycastToRef` to fill in. */
    public constructor() {
        Object.defineProperty(this, "soil", TerrainHit.#soil);
    }

    static readonly #soil: PropertyDescriptor = {
        enumerable: true,
        get(this: TerrainHit): string {
            return this.#lookup?.soilOn(this.#local) ?? "";
        },
    };

    /** @internal */
    public _setPlace(lookup: SoilLookup, local: Triple): void {
        this.#lookup = lookup;
        for (let axis = 0; axis < 3; axis++) this.#local[axis] = local[axis];
    }
}
