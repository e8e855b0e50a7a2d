import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { TerrainSystem } from "../src/index.js";

const EYE_HEIGHT = 1.7;
const HURRY = 5;
/** Milliseconds. A slower frame moves the camera no farther, so that a stall does not fling it off the map. */
const LONGEST_STEP = 60;
const codes = (letters: string): number[] => [...letters].map((letter) => letter.charCodeAt(0));

/** The ground below a point, under an arch too; or, from inside a hill, the ground above. */
export function floorAt(terrain: TerrainSystem | undefined, point: Vector3): number | undefined {
    const below = terrain?.raycast(new Ray(point.add(new Vector3(0, EYE_HEIGHT, 0)), Vector3.Down()));
    return below && below.normal.y > 0 ? below.point.y : terrain?.getHeightAtCoordinates(point.x, point.z);
}

/** A camera that flies faster the higher it is, and never goes under the ground. */
export function createFlyCamera(scene: Scene, terrainOf: () => TerrainSystem | undefined): FreeCamera {
    const camera = new FreeCamera("camera", Vector3.Zero(), scene);
    Object.assign(camera, { minZ: 0.4, maxZ: 0, inertia: 0.8, angularSensibility: 1500 });
    camera.keysUp.push(...codes("W"));
    camera.keysDown.push(...codes("S"));
    camera.keysLeft.push(...codes("A"));
    camera.keysRight.push(...codes("D"));
    camera.keysUpward.push(...codes("E"));
    camera.keysDownward.push(...codes("Q"));
    camera.attachControl();

    let isHurrying = false;
    scene.onKeyboardObservable.add(({ event }) => {
        isHurrying = event.shiftKey;
    });
    scene.onBeforeRenderObservable.add(() => {
        const { position } = camera;
        // Walking takes the keys away, and places the camera itself.
        if (!camera.inputs.attached.keyboard) return;
        const ground = floorAt(terrainOf(), position);
        if (ground !== undefined) position.y = Math.max(position.y, ground + EYE_HEIGHT);
        // Babylon moves the camera by the geometric mean of the last frame's time and the recent frames'.
        const engine = scene.getEngine();
        const step = Math.sqrt((1000 * engine.getDeltaTime()) / engine.getFps());
        const pace = (isHurrying ? HURRY : 1) * (step > LONGEST_STEP ? LONGEST_STEP / step : 1);
        camera.speed = (0.8 + Math.abs(position.y - (ground ?? 0)) / 12) * pace;
    });
    return camera;
}
