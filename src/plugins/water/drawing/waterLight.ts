// The light that water scatters is the same all over, so it is worked out here, and not for each pixel.
import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { nightShareOf } from "../../sky/daylight.js";
import { skyByTerrain } from "../../sky/skyByTerrain.js";
import { skyColorsOf, type SkyColors } from "../../sky/skyColor.js";

/** About how much light an environment texture of intensity 1 sheds on level ground. */
const ENVIRONMENT_LIGHT = 0.5;
/** The brightness of the sky's own sun, in gamma space. */
const SUN_BRIGHTNESS = 0.8;
const MOONLIGHT = new Color3(0.14, 0.17, 0.21);

const share = new Color3();

/** Writes the colour, in linear light, that level white ground would have. */
export function measureDaylight(context: TerrainContext, result: Color3): void {
    if (skyByTerrain.get(context.node)?.lighting) measureSky(skyColorsOf(context).refresh(), result);
    else measureLights(context.node.getScene(), context.material.lighting === "pbr", result);
}

function measureSky({ daylight, toSun, overcast }: SkyColors, result: Color3): void {
    const sunShare = SUN_BRIGHTNESS * Math.max(toSun.y, 0) ** 0.7 * (1 - 0.7 * overcast);
    result.copyFrom(daylight.skylight);
    daylight.sunlight.scaleAndAddToRef(sunShare, result);
    MOONLIGHT.scaleAndAddToRef(nightShareOf(toSun.y) * (1 - overcast), result);
    toLinearLight(result);
}

function measureLights(scene: Scene, isPbr: boolean, result: Color3): void {
    result.setAll(isPbr && scene.environmentTexture ? ENVIRONMENT_LIGHT * scene.environmentIntensity : 0);
    for (let index = 0; scene.lightsEnabled && index < scene.lights.length; index++) {
        const light = scene.lights[index] as DirectionalLight | HemisphericLight;
        const isSky = light.getClassName() === "HemisphericLight";
        if (!light.isEnabled() || (!isSky && light.getClassName() !== "DirectionalLight")) continue;
        const upward = light.direction.y / (light.direction.length() || 1);
        if (isSky) Color3.LerpToRef((light as HemisphericLight).groundColor, light.diffuse, 0.5 + 0.5 * upward, share);
        else light.diffuse.scaleToRef(Math.max(-upward, 0) / (isPbr ? Math.PI : 1), share);
        share.scaleAndAddToRef(light.intensity, result);
    }
    if (!isPbr) toLinearLight(result);
}

/** Babylon's Lambert lighting works in gamma space, and stops at white. */
function toLinearLight(light: Color3): void {
    light.clampToRef(0, 1, light);
    light.toLinearSpaceToRef(light);
}
