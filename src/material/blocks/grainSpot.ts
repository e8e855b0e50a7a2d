// What the ground's shader and the grass's must agree on, to show the same mottling.

export const MOTTLING = {
    /** How much it leans the normal, and how much it changes the albedo. */
    lean: 0.35,
    shade: 0.33,
    /** The strength of the broad grain, and its repeats for each of the fine one's. */
    broad: 1.3,
    broadScale: 0.2,
    /** How much darker it is where the sky is hidden. */
    hollows: 0.8,
};

export const GRAIN_SPOT = `
// Where a place lies in the far grain. The tile is 96 m, and long zigzags shift it so that its repeats form no rows.
// All three lengths divide the tiling period.
vec3 grainSpot(vec3 place) {
    vec2 zigzags = abs(fract(place.zx / vec2(600.0, 480.0)) - 0.5);
    return place / 96.0 + vec3(zigzags.x, 0.0, zigzags.y) * 1.7;
}`;
