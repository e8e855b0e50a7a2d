import type { FeatureKind, FeatureKindName } from "../model/featureKind.js";
import { roadKind } from "./road/kind.js";
import { siteKind } from "./site/kind.js";
import { stampKind } from "./stamp/kind.js";
import { AREA } from "./area/kind.js";
import { LAKE } from "./lake/kind.js";
import { RIVER } from "./river/kind.js";

/** What the main thread knows of each kind. */
export const KINDS: Partial<Record<FeatureKindName, FeatureKind>> = {
    stamp: stampKind,

    site: siteKind,

    lake: LAKE,

    river: RIVER,

    road: roadKind,

    area: AREA,
};
