// Guesses what each soil is, so that plants and rocks can suit soils of any names.
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { builtInOf } from "../../material/soils.js";
import type { TerrainContext } from "../../terrain/plugin.js";

export const SOIL_KINDS = ["grass", "dryGrass", "earth", "scree", "rock", "sand", "barren"] as const;
export type SoilKind = (typeof SOIL_KINDS)[number];

/** English words that a soil's name may have. The first kind that matches wins. */
const WORDS: [SoilKind, RegExp][] = [
    ["barren", /\b(snow|ic[ey]\b|glacier|road|path|track|trail|asphalt|tarmac|concrete|pav|cobble|brick|water|lava|salt|cliff)/],
    ["dryGrass", /\b((dry|dead) ?grass|straw|heath|steppe|savann|tundra|scrub|moor)/],
    ["grass", /(grass|meadow|lawn|turf|pasture|forest|wood|\bmoss\b|\bleaf|\bleaves)/],
    ["scree", /\b(gravel|scree|pebble|rubble|talus|shingle)/],
    ["rock", /(rock|stone|granite|basalt|slate)/],
    ["sand", /\b(sand|beach|dune|desert)/],
    ["earth", /\b(dirt|earth|soil|mud|clay|loam|peat)/],
];

/** Returns a kind for each soil's name. Unless it is `known`, a soil's name decides, and where that says nothing, its colour. */
export function classifySoils(
    { soils: { atlas } }: TerrainContext,
    known?: ReadonlyMap<string, SoilKind>,
): Map<string, SoilKind> {
    const named = atlas.soils.map((soil) => known?.get(soil.name) ?? kindByName(soil.name) ?? kindByName(builtInOf(soil) ?? ""));
    const kinds = named.map((kind, index) => kind ?? kindByColor(atlas._looks[index].color));
    // Whoever asks for nature expects plants. So if no soil looks fertile, the first that is not named as barren is taken to be.
    const firstUnnamed = named.indexOf(undefined);
    if (firstUnnamed >= 0 && !kinds.some((kind) => kind === "grass" || kind === "dryGrass")) kinds[firstUnnamed] = "grass";
    return new Map(atlas.soils.map(({ name }, index) => [name, kinds[index]]));
}

/** Turns a share for each kind into scatter's share for each soil. Undefined if no soil has any. */
export function sharesFor(
    kinds: ReadonlyMap<string, SoilKind>,
    byKind: Partial<Record<SoilKind, number>>,
): Record<string, number> | undefined {
    const shares = [...kinds].flatMap(([name, kind]) => (byKind[kind] ? [[name, byKind[kind]]] : []));
    return shares.length > 0 ? Object.fromEntries(shares) : undefined;
}

function kindByName(name: string): SoilKind | undefined {
    const words = name
        .replace(/([a-z])([A-Z])/g, "$1 $2")
        .replace(/[^a-z]+/gi, " ")
        .toLowerCase();
    return WORDS.find(([, pattern]) => pattern.test(words))?.[0];
}

function kindByColor([red, green, blue]: readonly number[]): SoilKind {
    const { r: hue, g: saturation, b: value } = Color3.FromInts(red, green, blue).toHSV();
    if (saturation < 0.16) return value > 0.75 ? "barren" : "rock";
    if (hue >= 62 && hue <= 170) return "grass";
    if (hue > 170) return "barren";
    if (value > 0.66) return "sand";
    return hue >= 45 ? "dryGrass" : "earth";
}
