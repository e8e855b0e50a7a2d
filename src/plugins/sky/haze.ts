// Aerial perspective: the air between the eye and a surface takes away some of its light, and adds the sky's.
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { SurfaceEffect } from "../effects/surfaceEffect.js";
import { extentOf, type Extent } from "../weather/extent.js";
import { WeatherPlugin } from "../weather/weather.js";
import { DITHER, SKY_COLOR, skyColorsOf } from "./skyColor.js";
import { isSkybox } from "./skybox.js";
import type { SkySettings } from "./skySettings.js";

/** At the default density, the lowest air hides two thirds of what lies this many terrain widths away. */
const VISIBILITY_IN_WIDTHS = 2.6;
const ENDLESS_VISIBILITY_IN_WIDTHS = 0.55;
/** Metres. The default stays within these, so that a garden is not foggy and a continent is not airless. */
const VISIBILITY_RANGE = [3000, 70000];
/** The haze thins to a third over the terrain's relief, or over this many metres if that is more. */
const LEAST_HEIGHT = 500;

/**
 * The rows of `terrainHaze`:
 * 0. The density of the lowest air, one over the height in which it thins, and the level where it starts to.
 * 1. One over the distance to the camera's far plane, and over the level distance to the end of the world; and how grey it is.
 */
const FUNCTIONS = `
vec3 terrainHazed(vec3 color, vec3 eye, vec3 fromEye) {
    vec4 haze = $terrainHaze[0];
    float away = length(fromEye);
    vec3 direction = fromEye / max(away, 0.0001);
    // The mean density along the ray. The rise is kept off 0, where the quotient has no value.
    vec2 heights = max(vec2(eye.y, eye.y + fromEye.y) - haze.z, vec2(0.0)) * haze.y;
    float rise = max(abs(heights.x - heights.y), 0.01);
    float density = haze.x * exp(-min(heights.x, heights.y)) * (1.0 - exp(-rise)) / rise;
    // Air scatters blue the most, so what is far turns blue before it turns pale.
    vec3 clearness = exp(-density * away * mix(vec3(0.62, 0.9, 1.45), vec3(0.9), $terrainHaze[1].z));
    float ending = max(away * $terrainHaze[1].x, length(fromEye.xz) * $terrainHaze[1].y);
    float faded = smoothstep(0.25, 0.97, ending);
    clearness *= 1.0 - faded * faded;
    // Thin haze lies partly in the shadow of the land, so it is darker than the sky behind it.
    vec3 air = terrainSkyColor(direction) * (1.0 - 0.5 * clearness.y);
    vec3 hazed = mix(air, color, clearness);
    // In gamma space, this changes the colour by about what the dither gives.
    return max(hazed + 2.0 * sqrt(max(hazed, vec3(0.0))) * terrainSkyDither(direction) * (1.0 - clearness.y), vec3(0.0));
}`;

/** One over the distance by which everything must have faded, or 0 if nothing need fade. */
function farFadeOf({ maxZ, globalPosition }: Camera, { center, width, viewDistance, seaLevel }: Extent): number {
    if (!(maxZ > 0)) return 0;
    if (seaLevel === undefined || viewDistance < Infinity) return 1 / maxZ;
    // A sea goes on beyond the far plane. So the view stays open to the horizon until that plane comes near the land.
    const farthestLand = Vector3.Distance(globalPosition, center) + Math.SQRT1_2 * width;
    const nearness = Math.min(Math.max(4 * (farthestLand / maxZ) - 3, 0), 1);
    return (nearness * nearness) / maxZ;
}

export function createHaze(context: TerrainContext, settings: Readonly<SkySettings>): SurfaceEffect {
    const scene = context.node.getScene();
    const colors = skyColorsOf(context);
    const weather = context.use(WeatherPlugin).values;
    const rows = new Array<number>(8).fill(0);

    /** Babylon's own fog is left to do the job wherever it is on. */
    function appliesTo(mesh: AbstractMesh): boolean {
        if (!scene.fogEnabled || scene.fogMode !== 0 || !context.node.isEnabled()) return false;
        return mesh.applyFog && mesh.material?.fogEnabled !== false && !isSkybox(mesh);
    }

    function bind(effect: Effect): void {
        colors.bind(effect);
        const extent = extentOf(context);
        const { bottom, top, width, viewDistance, seaLevel } = extent;
        const widths = viewDistance < Infinity ? ENDLESS_VISIBILITY_IN_WIDTHS : VISIBILITY_IN_WIDTHS;
        const visibility = Math.min(Math.max(widths * width, VISIBILITY_RANGE[0]), VISIBILITY_RANGE[1]);
        const dampness = 1 + 0.5 * colors.overcast * (1 + weather.wetness);
        const camera = scene.activeCamera;
        // An orthographic camera shows the same picture from any distance, so it sees no haze.
        const amount = camera?.mode === Camera.ORTHOGRAPHIC_CAMERA ? 0 : settings.haze;
        rows[0] = (amount * dampness) / visibility;
        rows[1] = 1 / Math.max(top - bottom, LEAST_HEIGHT);
        rows[2] = seaLevel ?? bottom;
        rows[4] = camera ? Math.sign(amount) * farFadeOf(camera, extent) : 0;
        rows[5] = Math.sign(amount) / viewDistance;
        rows[6] = 0.8 * colors.overcast;
        effect.setArray4("terrainHaze", rows);
    }

    return {
        name: "TERRAIN_HAZE",
        order: 80,
        needs: [SKY_COLOR, DITHER],
        uniforms: { terrainHaze: 2 },
        functions: FUNCTIONS,
        afterLighting: "surfaceColor = terrainHazed(surfaceColor, surfaceEye, surfaceFromEye);",
        isBoundOnce: true,
        appliesTo,
        bind,
    };
}
