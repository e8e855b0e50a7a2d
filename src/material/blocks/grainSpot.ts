// What the ground's shader and the grass's must agree on, to show the same mottling.

/** How much mottling leans the normal, and how much it changes the albedo. */
export const MOTTLING = { lean: 0.4, shade: 0.36 };

export const GRAIN_SPOT = `
// Where a place lies in the far grain. The tile is 96 m, and long zigzags shift it so that its repeats form no rows.
// All three lengths divide the tiling period.
vec3 grainSpot(vec3 place) {
    vec2 zigzags = abs(fract(place.zx / vec2(600.0, 480.0)) - 0.5);
    return place / 96.0 + vec3(zigzags.x, 0.0, zigzags.y) * 1.7;
}`;
