import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** About how much light an environment texture of intensity 1 sheds on level ground. */
const ENVIRONMENT_LIGHT = 0.5;
const share = new Color3();

/** Writes the colour, in linear light, of level white ground under the scene's suns and sky lights. */
export function measureDaylight(scene: Scene, isPbr: boolean, result: Color3): void {
    result.setAll(isPbr && scene.environmentTexture ? ENVIRONMENT_LIGHT * scene.environmentIntensity : 0);
    for (let index = 0; scene.lightsEnabled && index < scene.lights.length; index++) {
        const light = scene.lights[index];
        const kind = light.getClassName();
        if (!light.isEnabled() || (kind !== "DirectionalLight" && kind !== "HemisphericLight")) continue;
        const { direction } = light as DirectionalLight | HemisphericLight;
        const upward = direction.y / (direction.length() || 1);
        if (kind === "HemisphericLight") Color3.LerpToRef((light as HemisphericLight).groundColor, light.diffuse, 0.5 + 0.5 * upward, share);
        else light.diffuse.scaleToRef(Math.max(-upward, 0) / (isPbr ? Math.PI : 1), share);
        share.scaleAndAddToRef(light.intensity, result);
    }
    // Babylon's Lambert lighting works in gamma space, and stops at white.
    if (!isPbr) result.clampToRef(0, 1, result).toLinearSpaceToRef(result);
}
