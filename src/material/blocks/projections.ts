/**
 * Textures are projected along the three axes, so that cliffs are not stretched. Most ground has one share above zero, and pays for
 * one. The shares are for the views along x, y and z.
 */
export const PROJECTIONS = `
vec3 projectionShares(vec3 facing) {
#ifdef TERRAIN_FLAT_PROJECTION
    return vec3(0.0, 1.0, 0.0);
#else
    vec3 shares = abs(facing) * vec3(1.0, 1.1, 1.0);
    shares = max(shares - 0.82 * max(shares.x, max(shares.y, shares.z)), vec3(0.0));
    return shares / (shares.x + shares.y + shares.z);
#endif
}

// A vector's coordinates in a projection's plane.
vec2 projected(vec3 vector, vec3 across, vec3 up) {
    return vec2(dot(vector, across), dot(vector, up));
}

// Tilts a normal by a lean that was gathered in the projections' planes.
vec3 leanedNormal(vec3 facing, vec3 lean) {
    return normalize(facing + lean - facing * dot(facing, lean));
}`;

/**
 * Runs `body` for each projection in use, with `share`, and the plane's axes as `across` and `up`. The loop ends early, so the body
 * must take no derivative, and must not call `texture()`, which takes them.
 */
export function forEachProjection(facing: string, body: string): string {
    return `
    vec3 shares = projectionShares(${facing});
    vec3 across = vec3(1.0, 0.0, 0.0);
    vec3 up = vec3(0.0, 0.0, 1.0);
    for (int axis = 0; axis < 3; axis++) {
        float share = shares.y;
        if (share > 0.0) {
            ${body}
        }
        if (shares.x + shares.z <= 0.0) {
            break;
        }
        shares = vec3(0.0, shares.z, shares.x);
        across = vec3(1.0 - float(axis), 0.0, float(axis));
        up = vec3(0.0, 1.0, 0.0);
    }`;
}
