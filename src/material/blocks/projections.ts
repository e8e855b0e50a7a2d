/**
 * Textures are projected along the three axes, so that cliffs are not stretched. Most ground has one share above zero, and pays for
 * one. The shares are for the views along x, y and z. A projection is named by its axis, as a unit vector.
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

vec3 strongestProjection(vec3 shares) {
    float y = step(max(shares.x, shares.z), shares.y);
    float x = (1.0 - y) * step(shares.z, shares.x);
    return vec3(x, y, 1.0 - x - y);
}

// A vector's coordinates in a projection's plane.
vec2 projected(vec3 vector, vec3 axis) {
    return vector.zy * axis.x + vector.xz * axis.y + vector.xy * axis.z;
}

// The vector that has these coordinates in that plane.
vec3 unprojected(vec2 spot, vec3 axis) {
    return vec3(0.0, spot.yx) * axis.x + vec3(spot.x, 0.0, spot.y) * axis.y + vec3(spot, 0.0) * axis.z;
}

// Tilts a normal by a lean that was gathered in the projections' planes.
vec3 leanedNormal(vec3 facing, vec3 lean) {
    return normalize(facing + lean - facing * dot(facing, lean));
}`;
