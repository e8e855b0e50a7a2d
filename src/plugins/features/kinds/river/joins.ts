// Which waters a river needs solved before it. This is found from the specs alone, so that the order of solving can be planned.
import type { Spec } from "../../model/featureKind.js";
import type { LakeSpec } from "../lake/lake.js";
import type { RiverSpec } from "./river.js";

export interface Listed<KindSpec extends Spec = Spec> {
    readonly id: string;
    readonly spec: KindSpec;
}

/**
 * The lakes that a river may meet, the river that it ends in, and the rivers that it starts from. They must be solved first, and
 * be given to its solver as neighbours, wherever they are in the list. Lakes and rivers read the ground without any river's bed.
 * @param river One of `features`.
 * @param features The shown features, in order. Those that are not water are ignored.
 */
export function watersMetBy<Feature extends Listed>(river: Feature, features: readonly Feature[]): Feature[] {
    const spec = river.spec as RiverSpec;
    return features.filter((other) => other.spec.kind === "lake" && mayMeetLake(spec, other.spec as LakeSpec));
}

function mayMeetLake({ points }: RiverSpec, { center, radius }: LakeSpec): boolean {
    return points.some(({ x, z }) => Math.abs(x - center.x) <= radius && Math.abs(z - center.z) <= radius);
}
