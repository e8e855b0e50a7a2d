// Compiles a mesh's shaders ahead of drawing, and finds out why one fails. Babylon makes public only whether a shader is ready.
import type { WebGPUPipelineContext } from "@babylonjs/core/Engines/WebGPU/webgpuPipelineContext.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { drawingTasksOf, heightOf, listsTerrain, type DrawingTask } from "./frameGraphs.js";

/** Milliseconds between the empty submissions that make Chromium report on a shader. */
const SUBMIT_INTERVAL = 50;

const mainTaskOf = (mesh: Mesh): DrawingTask | null | undefined => mesh.getScene().frameGraph?.findMainObjectRenderer();

function cameraPassOf(mesh: Mesh, task = mainTaskOf(mesh)): number {
    const scene = mesh.getScene();
    const renderer = task?.objectRenderer ?? scene.activeCameras?.[0] ?? scene.activeCamera;
    return renderer?.renderPassId ?? scene.getEngine().currentRenderPassId;
}

function effectOf(mesh: Mesh): Effect | undefined {
    return mesh.subMeshes[0]._getDrawWrapper(cameraPassOf(mesh))?.effect ?? undefined;
}

/** Starts compiling the mesh's material for the active camera, or a frame graph's tasks, and says whether that is done. */
export function isReadyToDraw(mesh: Mesh): boolean {
    const main = mainTaskOf(mesh);
    const isReadyOrIdle = (task: DrawingTask): boolean =>
        task === main || !heightOf(task) || !mesh.parent || !listsTerrain(task, mesh.parent) || isReadyFor(mesh, task);
    return isReadyFor(mesh, main) && drawingTasksOf(mesh.getScene()).every(isReadyOrIdle);
}

function isReadyFor(mesh: Mesh, task: DrawingTask | null | undefined): boolean {
    const scene = mesh.getScene();
    const engine = scene.getEngine();
    const imageProcessing = scene.imageProcessingConfiguration;
    const { currentRenderPassId } = engine;
    const { applyByPostProcess } = imageProcessing;
    const { activeCamera } = scene;
    engine.currentRenderPassId = cameraPassOf(mesh, task);
    // Babylon keeps the defines that it works out here, so the scene must be set up as a frame graph's task sets it up to draw.
    imageProcessing._applyByPostProcess ||= task?.disableImageProcessing ?? false;
    scene._activeCamera = task?.camera ?? activeCamera;
    const isReady = mesh.material?.isReadyForSubMesh(mesh, mesh.subMeshes[0], false) ?? false;
    engine.currentRenderPassId = currentRenderPassId;
    imageProcessing._applyByPostProcess = applyByPostProcess;
    scene._activeCamera = activeCamera;
    return isReady;
}

/** A disposed graph would throw when asked whether it is ready. */
export function markNeverReady(graph: NodeMaterial): void {
    graph["_buildWasSuccessful"] = false;
}

/** Why the mesh will never be ready to draw, or "" while it still may be. */
export function compilationErrorOf(mesh: Mesh): string {
    const effect = effectOf(mesh);
    return effect?.allFallbacksProcessed() ? effect.getCompilationError() : "";
}

/** On WebGPU an invalid shader counts as ready, and drawing with it blanks the whole frame. Resolves to its fault, or to "". */
export async function lateErrorOfAsync(mesh: Mesh): Promise<string> {
    const stages = (effectOf(mesh)?.getPipelineContext() as WebGPUPipelineContext | null | undefined)?.stages;
    if (!stages) return "";
    // Chromium may hold the answer back until something is submitted, and there may be no render loop yet.
    const timer = setInterval(() => (mesh.getEngine() as WebGPUEngine)._device.queue.submit([]), SUBMIT_INTERVAL);
    const requests = [stages.vertexStage, stages.fragmentStage!].map(({ module }) => module.getCompilationInfo());
    const answers = await Promise.all(requests).finally(() => clearInterval(timer));
    return answers.flatMap(({ messages }) => messages).find(({ type }) => type === "error")?.message ?? "";
}

/** For a mesh that is kept out of the scene, and so is not told when the scene's lights, fog or environment change. */
export function catchUpWithScene(mesh: Mesh): void {
    mesh._resyncLightSources();
    const defines = mesh.subMeshes[0]._getDrawWrapper(cameraPassOf(mesh))?.defines as MaterialDefines | null | undefined;
    if (!defines) return;
    defines.markAllAsDirty();
    // Babylon looks at a mesh once a frame, and so never again while no frames are drawn.
    defines._renderId = -1;
}

/** Moves a mesh's shaders to one that replaces it, which spares Babylon from working out all their defines again. */
export function handOverShaders(from: Mesh, to: Mesh): void {
    const wrappers = from.subMeshes[0]._drawWrappers;
    from.subMeshes[0]._drawWrappers = to.subMeshes[0]._drawWrappers;
    to.subMeshes[0]._drawWrappers = wrappers;
    // A frozen material would not notice that the new chunk has soils, and WebGPU may have recorded the old buffers.
    reviewShaders(to);
}

/** Makes even a frozen material work out a mesh's defines again, and bind all its inputs. */
export function reviewShaders(mesh: Mesh): void {
    for (const wrapper of mesh.subMeshes[0]._drawWrappers.filter(Boolean)) {
        Object.assign(wrapper, { _wasPreviouslyReady: false, _forceRebindOnNextCall: true });
        wrapper.drawContext?.reset();
    }
}
