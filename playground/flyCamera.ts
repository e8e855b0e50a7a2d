import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";

const EYE_HEIGHT = 1.7;
const HURRY = 5;
const codes = (letters: string): number[] => [...letters].map((letter) => letter.charCodeAt(0));

/** A camera that flies faster the higher it is, and never goes under the ground. */
export function createFlyCamera(scene: Scene, groundAt: (x: number, z: number) => number | undefined): FreeCamera {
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
    scene.onKeyboardObservable.add(({ event }) => (isHurrying = event.shiftKey));
    scene.onBeforeRenderObservable.add(() => {
        const { position } = camera;
        // Walking takes the keys away, and places the camera itself.
        if (!camera.inputs.attached.keyboard) return;
        const ground = groundAt(position.x, position.z);
        if (ground !== undefined) position.y = Math.max(position.y, ground + EYE_HEIGHT);
        camera.speed = (0.8 + Math.abs(position.y - (ground ?? 0)) / 12) * (isHurrying ? HURRY : 1);
    });
    return camera;
}
