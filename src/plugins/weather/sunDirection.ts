import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TerrainContext } from "../../terrain/plugin.js";

/** The terrain's `sun`, or else the scene's first directional light. */
export function sunOf({ origin, node }: TerrainContext): DirectionalLight | undefined {
    const { sun } = origin.options;
    if (sun && !sun.isDisposed()) return sun;
    const { lights } = node.getScene();
    for (let index = 0; index < lights.length; index++) {
        if (lights[index].getClassName() === "DirectionalLight") return lights[index] as DirectionalLight;
    }
    return undefined;
}

/** Writes the unit vector that points at a light, in the world. A light with no direction counts as overhead. */
export function directionToSun(sun: DirectionalLight, result: Vector3): Vector3 {
    const direction = sun.computeTransformedInformation() ? sun.transformedDirection : sun.direction;
    const length = direction.length();
    if (!(length > 0 && length < Infinity)) return result.set(0, 1, 0);
    return direction.scaleToRef(-1 / length, result);
}
