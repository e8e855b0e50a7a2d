// How many blades are drawn at each distance, and with how many vertices. The shader and the culling both follow these.

/** Metres from the camera at which half of the blades are left. Far beyond, their number falls with the square of the distance. */
export const HALF_DENSITY_AT = 6;
/** The blades shrink into the ground from this share of the range on. */
export const FADE_FROM = 0.6;
/** One stalk, with a seed head or a flower, grows for this many blades. */
export const BLADES_PER_STALK = 12;
/** The ground is shaded between the blades to this share of the range. */
export const SHADE_RANGE = 0.35;
/** No blade or stalk reaches farther from its foot than this many times the grass's height. */
export const TALLEST = 2.6;
/** The pattern of blades repeats after this many patches, which keeps the shader's random numbers precise. */
export const PATCH_PERIOD = 256;

export interface BladeLevel {
    /** Straight pieces along a blade. */
    segments: number;
    /** The blades in the mesh. Each instance draws this many of a patch's. */
    blades: number;
    /** Whether the mesh also has the stalks among those blades. */
    hasStalks: boolean;
    /** Between these distances, in metres, a blade straightens into the next level's shape, so the swap changes nothing. */
    straightens: readonly [number, number];
}

export const BLADE_LEVELS: readonly BladeLevel[] = [
    { segments: 4, blades: 240, hasStalks: true, straightens: [5, 9] },
    { segments: 2, blades: 96, hasStalks: true, straightens: [14, 28] },
    { segments: 1, blades: 48, hasStalks: false, straightens: [Infinity, Infinity] },
];
/** The stalks have gone at this distance, where the last level begins. */
export const STALK_RANGE = BLADE_LEVELS[1].straightens[1];

/** The share of a patch's blades that is drawn at a distance. */
export function shareAt(metres: number): number {
    return 1 / (1 + (metres * metres) / HALF_DENSITY_AT ** 2);
}
