// The internal members of Babylon's lights and shadow generators.
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Light } from "@babylonjs/core/Lights/light.js";
import type { CascadedShadowGenerator } from "@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js";
import type { IShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** A cascade is this much wider than its slice of the view, which leaves room to blend into the next. */
const OVERLAP = 1.12;
/** Metres. The splits are logarithmic from the near plane, so one at zero would give no numbers at all. */
const LEAST_NEAR = 0.1;
const EVERYWHERE = 1e9;
const min = new Vector3();
const max = new Vector3();
const step = new Vector3();

/** Draws a target among those of the camera that is being rendered. */
export function renderWithThisCamera(scene: Scene, target: RenderTargetTexture): void {
    scene["_renderTargets"].pushNoDuplicate(target);
}

/** Makes a generator the one that the light uses, without disposing the one that was. */
export function installGenerator(light: Light, generator: IShadowGenerator): void {
    light._shadowGenerators ??= new Map();
    const generators = light._shadowGenerators;
    // The light may be looping over its generators to dispose them. Deleting first puts this one at the end, where it is reached.
    generators.delete(null);
    generators.set(null, generator);
    refreshReceivers(light);
}

/** Has materials look at the light's shadows again. Frozen ones too, or they would go on reading maps that are gone. */
export function refreshReceivers(light: Light): void {
    light._markMeshesAsLightDirty();
    for (const material of light.getScene().materials) if (material.isFrozen) material.markDirty(true);
}

/** Reads `shadowMaxZ`. Babylon's getter gives 0 while there is no camera. */
export function maxDistanceOf(generator: CascadedShadowGenerator): number {
    return generator["_shadowMaxZ"] as number;
}

/** Sets `shadowMaxZ`. Babylon's setter makes every mesh work out its defines again, which two cameras could cause in each frame. */
export function setMaxDistance(generator: CascadedShadowGenerator, metres: number): void {
    generator["_shadowMaxZ"] = metres;
}

/**
 * Babylon trims a cascade's depth to these bounds. With depth clamped they hold everything, so that it does not follow the casters.
 * Contact hardening cannot clamp, and stretches the depth to the bounds instead, so there they must end near the camera.
 */
export function boundCasters(generator: CascadedShadowGenerator, camera: Camera): void {
    const reach = generator.useContactHardeningShadow ? generator.shadowMaxZ : EVERYWHERE;
    min.setAll(-reach).addInPlace(camera.globalPosition);
    max.setAll(reach).addInPlace(camera.globalPosition);
    generator.shadowCastersBoundingInfo.reConstruct(min, max);
    generator.depthClamp = true;
}

/** The camera that the cascades are being fitted to. */
export function cameraOf(generator: CascadedShadowGenerator): Camera | null {
    return generator["_getCamera"]();
}

export function supportsCascades(scene: Scene): boolean {
    return scene.getEngine()._features.supportCSM;
}

/**
 * Fits each cascade with a sphere that depends on the lens alone. Babylon measures it from the inverted projection, whose
 * rounding changes the radius from frame to frame when the far plane is distant, and makes the shadows' edges crawl.
 */
export function steadyCascades(generator: CascadedShadowGenerator): void {
    const split = generator["_splitFrustum"] as () => void;
    generator["_splitFrustum"] = (): void => {
        const camera = cameraOf(generator);
        if (!camera) return;
        const { minZ } = camera;
        camera.minZ = Math.max(minZ, LEAST_NEAR);
        split.call(generator);
        camera.minZ = minZ;
    };
    generator["_computeFrustumInWorldSpace"] = (): void => {};
    generator["_computeCascadeFrustum"] = (cascade: number): void => {
        const camera = cameraOf(generator)!;
        const splits = generator["_viewSpaceFrustumsZ"] as number[];
        const near = cascade === 0 ? camera.minZ : splits[cascade - 1];
        const far = splits[cascade];
        const lens = camera.getProjectionMatrix().m;
        const corner = 1 / lens[0] ** 2 + 1 / lens[5] ** 2;
        const isOrthographic = lens[11] === 0;
        const centre = isOrthographic ? (near + far) / 2 : Math.min(((near + far) / 2) * (1 + corner), far);
        const radius = OVERLAP * Math.sqrt((far - centre) ** 2 + corner * (isOrthographic ? 1 : far * far));
        const middle = (generator["_frustumCenter"] as Vector3[])[cascade].copyFrom(camera.globalPosition);
        const depth = camera.getScene().useRightHandedSystem ? -centre : centre;
        // The middle of the picture may lie off the camera's axis.
        moveAlongAxis(middle, camera, 0, -(lens[12] + lens[8] * depth) / lens[0]);
        moveAlongAxis(middle, camera, 1, -(lens[13] + lens[9] * depth) / lens[5]);
        moveAlongAxis(middle, camera, 2, depth);
        generator.getCascadeMaxExtents(cascade)!.setAll(radius);
        generator.getCascadeMinExtents(cascade)!.setAll(-radius);
    };
}

function moveAlongAxis(point: Vector3, camera: Camera, axis: number, metres: number): void {
    const { m } = camera.getViewMatrix();
    point.addInPlace(
        step
            .set(m[axis], m[4 + axis], m[8 + axis])
            .normalize()
            .scaleInPlace(metres),
    );
}
