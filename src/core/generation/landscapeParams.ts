/** The character of the built-in landscape. */
export interface LandscapeParams {
    /** Rough height of the peaks in metres, from 0 to 9000. Default 530, or less in proportion where ranges are narrower than 1400 m. */
    relief?: number;
    /** Width of a mountain range in metres, from 50 to 50000. All other features scale with it, and shrink to fit a small island. Default 1400. */
    featureSize?: number;
    /** How much of a large world is mountainous, from 0 (only the range in view of the origin) to 1. Default 0.5. */
    mountains?: number;
    /** Depth of gullies and height of cliffs, from 0 (smooth hills) to 1.5. Default 1. */
    ruggedness?: number;
}

export const LANDSCAPE_DEFAULTS: Required<LandscapeParams> = { relief: 530, featureSize: 1400, mountains: 0.5, ruggedness: 1 };
export const BLOCK_WORLD_DEFAULTS: Required<LandscapeParams> = {
    ...LANDSCAPE_DEFAULTS,
    featureSize: 700,
    relief: 172,
    ruggedness: 0.9,
};

/** The part of each range that a slider covers, and its step. */
export const LANDSCAPE_SLIDERS = {
    relief: [0, 1500, 10],
    featureSize: [200, 5000, 50],
    mountains: [0, 1, 0.05],
    ruggedness: [0, 1.5, 0.05],
};
