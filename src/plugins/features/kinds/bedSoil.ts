// The soil on the bed of a lake or a river.
import { checkChoice } from "../../../core/settings.js";
import type { FeatureFrame } from "../model/featureKind.js";

/** Metres over which it fades out. */
export const SOIL_EDGE = 1.5;
/** The default is the first of these that the terrain has. Lakes and rivers share it, so that a bed has one colour at a mouth. */
const DEFAULT_SOILS = ["gravel", "sand", "dirt"];

export function readBedSoil(soil: string | null | undefined, { soilNames }: FeatureFrame): string | null {
    if (soil === undefined) return DEFAULT_SOILS.find((name) => soilNames.includes(name)) ?? null;
    if (soil !== null) checkChoice("soil", soil, soilNames);
    return soil;
}

export function isBedSoil(soil: unknown): boolean {
    return soil === null || typeof soil === "string";
}
