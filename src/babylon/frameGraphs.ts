// A scene with a frame graph has no active camera, picks no active meshes and gathers no shadow maps: each of the
// graph's tasks draws a list of meshes for a camera of its own.
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { FrameGraphCullObjectsTask as CullingTask } from "@babylonjs/core/FrameGraph/Tasks/Misc/cullObjectsTask.js";
import type { FrameGraphGeometryRendererTask as GeometryTask } from "@babylonjs/core/FrameGraph/Tasks/Rendering/geometryRendererTask.js";
import type { FrameGraphObjectRendererTask } from "@babylonjs/core/FrameGraph/Tasks/Rendering/objectRendererTask.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { joinRenderTarget } from "./renderTargets.js";
import { Subscriptions } from "./subscriptions.js";

export type DrawingTask = FrameGraphObjectRendererTask;

const TASK_CLASSES = ["FrameGraphObjectRendererTask", "FrameGraphGeometryRendererTask"];
const NO_TASKS: readonly DrawingTask[] = [];

export function drawingTasksOf({ frameGraph }: Scene): readonly DrawingTask[] {
    return frameGraph?.getTasksByClassName<DrawingTask>(TASK_CLASSES).filter((task) => !task.disabled) ?? NO_TASKS;
}

/** The height in pixels of what a task draws into, or 0 until the graph has been built. */
export function heightOf(task: DrawingTask): number {
    if (task.passes.length === 0) return 0;
    // A geometry task that is given a depth texture notes no height.
    const { size, sizeIsPercentage, camera } = task as GeometryTask;
    return task["_textureHeight"] ?? size.height * (sizeIsPercentage ? camera.getEngine().getRenderHeight(true) / 100 : 1);
}

/** A task draws a terrain if its list, before any culling, has one of the terrain's own meshes, such as `groundMesh`. */
export function listsTerrain({ objectList }: DrawingTask | CullingTask, terrain: Node): boolean {
    const cullers = terrain.getScene().frameGraph?.getTasksByClassName<CullingTask>("FrameGraphCullObjectsTask");
    const culler = cullers?.find((task) => task.outputObjectList === objectList);
    if (culler) return listsTerrain(culler, terrain);
    return objectList.meshes?.some((mesh) => mesh.parent === terrain && mesh.doNotSerialize) ?? true;
}

/** Undoes `freezeActiveMeshes` for a task, which would otherwise go on drawing the chunks of the frame that froze them. */
export function unfreeze(task: DrawingTask): void {
    task.objectRenderer._isFrozen = false;
}

/**
 * Calls `prepare` before each task runs, and `gather` as it is about to draw, with the scene set to its camera. Tasks may come
 * and go.
 */
export function joinDrawingTasks(
    scene: Scene,
    subscriptions: Subscriptions,
    gather: (task: DrawingTask, list: AbstractMesh[]) => void,
    prepare?: (task: DrawingTask) => void,
): void {
    const joined = new Map<DrawingTask, Subscriptions>();
    const follow = (tasks: readonly DrawingTask[]): void => {
        if (joined.size + tasks.length === 0) return;
        for (const [task, hooks] of joined) if (!tasks.includes(task) && joined.delete(task)) hooks.dispose();
        for (const task of tasks) {
            if (joined.has(task)) continue;
            const hooks = new Subscriptions();
            hooks.defer(joinRenderTarget(task.objectRenderer, gather.bind(undefined, task)));
            hooks.add(task.onBeforeTaskExecute, () => prepare?.(task));
            joined.set(task, hooks);
        }
    };
    subscriptions.add(scene.onBeforeRenderTargetsRenderObservable, () => follow(drawingTasksOf(scene)));
    subscriptions.defer(() => follow(NO_TASKS));
}

/** Between a graph's tasks: lets `prepare` ask for targets as it would for an active camera, and draws them. */
export function drawTargetsFor(camera: Camera, prepare: () => void): void {
    const scene = camera.getScene();
    const targets = scene["_renderTargets"];
    const { activeCamera } = scene;
    targets.reset();
    // The last task may have switched these off, and the next sets its own.
    scene.getEngine().setDepthBuffer(true);
    scene.getEngine().setDepthWrite(true);
    // The setter would tell the host that its camera has changed.
    scene._activeCamera = camera;
    prepare();
    for (let index = 0; index < targets.length; index++) scene["_renderRenderTarget"](targets.data[index], camera);
    scene._activeCamera = activeCamera;
}
