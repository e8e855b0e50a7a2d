// The stars and the moon, in linear light. `pixel` is the angle that a pixel spans.

/** Radians. It is drawn larger than life, as people remember it. */
const MOON_RADIUS = 0.017;

export const NIGHT_CODE = `
vec3 domeRandom(vec3 cell) {
    vec3 mixed = fract(cell * vec3(0.1031, 0.103, 0.0973));
    mixed += dot(mixed, mixed.yxz + 33.33);
    return fract((mixed.xxy + mixed.yxx) * mixed.zyx);
}

// Each face of a cube round the viewer is a grid, with one star in each cell.
vec3 domeStars(vec3 direction, float pixel) {
    vec3 size = abs(direction);
    float largest = max(size.x, max(size.y, size.z));
    vec3 onFace = 1.0 - step(vec3(largest), size);
    vec3 grid = direction / largest * 56.0;
    vec3 cell = floor(grid + 0.5 * (1.0 - onFace));
    vec3 random = domeRandom(cell + 100.0);
    vec3 star = normalize(cell + onFace * (0.2 + 0.6 * random));
    vec3 kind = domeRandom(cell + 300.0);
    // A star is never narrower than a pixel, or it would flicker as the camera turns.
    float radius = clamp(0.75 * pixel, 0.0005, 0.002);
    float away = distance(direction, star) / radius;
    float brightness = 0.012 * kind.x * kind.x + 0.1 * pow(kind.x, 14.0) + pow(kind.x, 110.0);
    return mix(vec3(1.0, 0.82, 0.66), vec3(0.7, 0.82, 1.0), sqrt(kind.y)) * brightness * exp(-away * away) * min(0.001 / radius, 1.4);
}

vec3 domeNight(vec3 direction, float pixel) {
    float mottle = textureLod(domeDetail, direction.xz * 0.7 + direction.y * 0.31, 0.0).w;
    float offPlane = dot(direction, vec3(0.62, 0.42, -0.66));
    float galaxy = exp(-36.0 * offPlane * offPlane) * mottle * mottle;
    vec3 stars = domeStars(direction, pixel) * (1.0 + 5.0 * galaxy) + vec3(0.011, 0.011, 0.015) * galaxy;

    vec3 offset = direction - terrainSkyToMoon();
    float away = length(offset);
    float disc = 1.0 - smoothstep(-pixel, pixel, away - ${MOON_RADIUS});
    float seas = textureLod(domeDetail, (offset.xz + offset.y * vec2(0.6, -0.8)) * 14.0, 0.0).w;
    vec3 moon = vec3(1.0, 0.98, 0.92) * (0.42 + 0.5 * smoothstep(0.4, 0.62, seas));
    vec3 halo = vec3(0.55, 0.68, 1.0) * (0.1 * exp(-45.0 * away) + 0.02 * exp(-6.0 * away));
    return mix(stars + halo, moon, disc) * smoothstep(0.0, 0.2, direction.y);
}`;
