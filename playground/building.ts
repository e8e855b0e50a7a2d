import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { CreatePickingRayToRef, Ray } from "@babylonjs/core/Culling/ray.core.js";
import { PointerEventTypes } from "@babylonjs/core/Events/pointerEvents.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateLineSystem } from "@babylonjs/core/Meshes/Builders/linesBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { DEFAULT_BLOCKS, type TerrainSystem, type VoxelSource } from "../src/index.js";
import { addChoice, addHint, showMessage } from "./panel.js";

/** In metres. Blocks are exact a little farther than this from a camera. */
const REACH = 45;
/** Pixels that the pointer may travel in a click. */
const CLICK_SLACK = 5;
/** The player's body, from the eyes: how far it reaches to the side, down and up. */
const BESIDE = 0.3;
const BELOW = 1.55;
const ABOVE = 0.15;

/** The edges of a block, a little outside it. */
function createOutline(scene: Scene): Mesh {
    const corner = (bits: number): Vector3 => Vector3.FromArray([1, 2, 4].map((bit) => (bits & bit ? 1.01 : -0.01)));
    const lines = [0, 3, 5, 6].flatMap((bits) => [1, 2, 4].map((bit) => [corner(bits), corner(bits ^ bit)]));
    return Object.assign(CreateLineSystem("aim", { lines }, scene), {
        color: Color3.White(),
        isPickable: false,
        isVisible: false,
    });
}

function touchesBody(block: Vector3, eyes: Vector3): boolean {
    const { x, y, z } = eyes.subtract(block);
    return Math.max(Math.abs(x - 0.5), Math.abs(z - 0.5)) < 0.5 + BESIDE && y > -ABOVE && y < 1 + BELOW;
}

/** Lets the pointer dig and place blocks. Returns a function that stops it. */
export function startBuilding(terrain: TerrainSystem, source: VoxelSource, camera: Camera): () => void {
    const scene = terrain.getScene();
    const canvas = scene.getEngine().getRenderingCanvas()!;
    const names = DEFAULT_BLOCKS.map(({ name }) => name!);
    const choice = addChoice("Block", names, "brick", () => {});
    const removeHint = addHint("Click a near block to dig it. Right-click or Shift-click to place one.");
    const outline = createOutline(scene);
    const ray = Ray.Zero();

    /** The block under the pointer; or with `side` 1, the air in front of it. */
    function aim(side: -1 | 1): Vector3 | undefined {
        CreatePickingRayToRef(scene, scene.pointerX, scene.pointerY, null, ray, camera);
        ray.length = REACH;
        const hit = terrain.raycast(ray);
        return hit?.point.add(hit.normal.scale(side / 2)).floor();
    }

    const aiming = scene.onBeforeRenderObservable.add(() => {
        const block = aim(-1);
        outline.isVisible = block !== undefined;
        if (block) outline.position.copyFrom(block);
    });
    const listening = new AbortController();
    const { signal } = listening;
    let travel = Infinity;
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    // The Inspector's brushes consume their own clicks, so those do not arrive here.
    const pressing = scene.onPointerObservable.add(() => {
        travel = 0;
    }, PointerEventTypes.POINTERDOWN);
    canvas.addEventListener(
        "pointermove",
        (event) => {
            travel += Math.hypot(event.movementX, event.movementY);
        },
        { signal },
    );
    canvas.addEventListener(
        "pointerup",
        ({ button, shiftKey }) => {
            const isPlacing = button === 2 || shiftKey;
            const block = travel <= CLICK_SLACK ? aim(isPlacing ? 1 : -1) : undefined;
            travel = Infinity;
            if (!block || (isPlacing && touchesBody(block, camera.position))) return;
            source.setBlockAsync(block.x, block.y, block.z, isPlacing ? choice.selectedIndex + 1 : 0).then(
                () => showMessage(""),
                (error: Error) => showMessage(error.message),
            );
        },
        { signal },
    );
    return () => {
        listening.abort();
        aiming.remove();
        pressing.remove();
        outline.dispose();
        choice.parentElement!.remove();
        removeHint();
    };
}
