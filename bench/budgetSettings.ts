/** The settings that fit the chapter's scene in 14 MB. docs/meshes.md prints them. */
export const BUDGET_SETTINGS = {
    soilTextureSize: 128,
    staticShadowSize: 512,
    shadows: { mapSize: 256, numCascades: 2, range: 100 },
};
