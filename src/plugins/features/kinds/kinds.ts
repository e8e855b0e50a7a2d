import type { FeatureKind, FeatureKindName } from "../model/featureKind.js";
import { AREA } from "./area/kind.js";

/** What the main thread knows of each kind. */
export const KINDS: Partial<Record<FeatureKindName, FeatureKind>> = {
    // A stamp.

    // A site.

    // A lake.

    // A river.

    // A road.

    // An area.
    area: AREA,
};
