// An adapter. A scene with a frame graph has no active camera, picks no active meshes and gathers no shadow maps: each of the
// graph's tasks draws a list of meshes for a camera of its own.
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { FrameGraphObjectRendererTask } from "@babylonjs/core/FrameGraph/Tasks/Rendering/objectRendererTask.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { joinRenderTarget } from "./renderTargets.js";
import type { Subscriptions } from "./subscriptions.js";

export type DrawingTask = FrameGraphObjectRendererTask;

const TASK_CLASSES = ["FrameGraphObjectRendererTask", "FrameGraphGeometryRendererTask"];
const NO_TASKS: readonly DrawingTask[] = [];

export function drawingTasksOf({ frameGraph }: Scene): readonly DrawingTask[] {
    return frameGraph?.getTasksByClassName<DrawingTask>(TASK_CLASSES).filter((task) => !task.disabled) ?? NO_TASKS;
}

/** In pixels; 0 until the graph has been built. */
export function heightOf(task: DrawingTask): number {
    return task["_textureHeight"] ?? 0;
}

/** A task draws a terrain if its list has any of the terrain's own meshes: a chunk, a scattered object or `groundMesh`. */
export function listsTerrain({ objectList: { meshes } }: DrawingTask, terrain: Node): boolean {
    return meshes?.some((mesh) => mesh.parent === terrain && mesh.doNotSerialize) ?? true;
}

/** Calls `gather` as each task is about to draw, with the scene set to its camera. Tasks may come and go. */
export function joinDrawingTasks(
    scene: Scene,
    subscriptions: Subscriptions,
    gather: (task: DrawingTask, list: AbstractMesh[]) => void,
): void {
    const joined = new Map<DrawingTask, () => void>();
    const follow = (tasks: readonly DrawingTask[]): void => {
        if (joined.size + tasks.length === 0) return;
        for (const [task, leave] of joined) if (!tasks.includes(task) && joined.delete(task)) leave();
        for (const task of tasks)
            if (!joined.has(task)) joined.set(task, joinRenderTarget(task.objectRenderer, gather.bind(undefined, task)));
    };
    subscriptions.add(scene.onBeforeRenderTargetsRenderObservable, () => follow(drawingTasksOf(scene)));
    subscriptions.defer(() => follow(NO_TASKS));
}

/** Before the graph runs: lets `prepare` ask for targets as it would for an active camera, and draws them. */
export function drawTargetsFor(camera: Camera, prepare: () => void): void {
    const scene = camera.getScene();
    const [targets, { activeCamera }] = [scene["_renderTargets"], scene];
    const first: number = targets.length;
    // The setter would tell the host that its camera has changed.
    scene._activeCamera = camera;
    prepare();
    for (let index = first; index < targets.length; index++) scene["_renderRenderTarget"](targets.data[index], camera);
    scene._activeCamera = activeCamera;
}
