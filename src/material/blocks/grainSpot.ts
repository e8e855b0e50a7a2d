// What the ground's shader and the grass's must agree on, to show the same mottling.

/** How much mottling leans the normal, and how much it changes the albedo. */
export const MOTTLING = { lean: 0.28, shade: 0.38 };

/**
 * Shader code for where a place lies in the far grain, seen from above. The tile is 200 m, and long zigzags shift it so that its
 * repeats form no rows. All three lengths divide the tiling period.
 */
export function grainSpotOf(place: string): string {
    return `${place}.xz / 200.0 + abs(fract(${place}.zx / vec2(600.0, 800.0)) - 0.5)`;
}
