// Runs in Chromium: draws a stage with a frame graph.
import "@babylonjs/core/Engines/Extensions/engine.multiRender.js";
import "@babylonjs/core/Engines/WebGPU/Extensions/engine.multiRender.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { FrameGraph } from "@babylonjs/core/FrameGraph/frameGraph.js";
import { backbufferColorTextureHandle } from "@babylonjs/core/FrameGraph/frameGraphTypes.js";
import { FrameGraphCullObjectsTask } from "@babylonjs/core/FrameGraph/Tasks/Misc/cullObjectsTask.js";
import { FrameGraphImageProcessingTask } from "@babylonjs/core/FrameGraph/Tasks/PostProcesses/imageProcessingTask.js";
import { FrameGraphGeometryRendererTask } from "@babylonjs/core/FrameGraph/Tasks/Rendering/geometryRendererTask.js";
import { FrameGraphObjectRendererTask } from "@babylonjs/core/FrameGraph/Tasks/Rendering/objectRendererTask.js";
import { FrameGraphClearTextureTask } from "@babylonjs/core/FrameGraph/Tasks/Texture/clearTextureTask.js";
import { FrameGraphCopyToBackbufferColorTask } from "@babylonjs/core/FrameGraph/Tasks/Texture/copyToBackbufferColorTask.js";

/**
 * Clears, culls, draws in linear light and applies the scene's image processing. With `geometry`, such as `"WORLD_NORMAL"`, it shows
 * that texture of a geometry task instead. With `laterCamera`, a last task draws that view out of sight. Returns the task that draws.
 */
export async function useFrameGraph({ scene, camera }, { geometry = "", laterCamera = undefined } = {}) {
    const graph = new FrameGraph(scene);
    const add = (task, values) => (graph.addTask(Object.assign(task, values)), task);
    const texture = (type, format) =>
        graph.textureManager.createRenderTargetTexture("target", {
            size: { width: 100, height: 100 },
            sizeIsPercentage: true,
            options: { createMipMaps: false, types: [type], formats: [format], samples: 1 },
        });
    const clear = add(new FrameGraphClearTextureTask("clear", graph), {
        color: scene.clearColor,
        clearDepth: true,
        targetTexture: texture(Constants.TEXTURETYPE_HALF_FLOAT, Constants.TEXTUREFORMAT_RGBA),
        depthTexture: texture(Constants.TEXTURETYPE_UNSIGNED_BYTE, Constants.TEXTUREFORMAT_DEPTH32_FLOAT),
    });
    const everything = { meshes: scene.meshes, particleSystems: [] };
    const cull = add(new FrameGraphCullObjectsTask("cull", graph, scene), { camera, objectList: everything });
    const drawing = { camera, objectList: cull.outputObjectList, depthTexture: clear.outputDepthTexture };
    let task;
    if (geometry) {
        const type = Constants[`PREPASS_${geometry}_TEXTURE_TYPE`];
        const textureDescriptions = [
            { type, textureType: Constants.TEXTURETYPE_HALF_FLOAT, textureFormat: Constants.TEXTUREFORMAT_RGBA },
        ];
        task = add(new FrameGraphGeometryRendererTask("geometry", graph, scene), { ...drawing, textureDescriptions });
        const { geometryWorldNormalTexture, geometryScreenDepthTexture, geometryWorldPositionTexture } = task;
        const shown = {
            WORLD_NORMAL: geometryWorldNormalTexture,
            SCREENSPACE_DEPTH: geometryScreenDepthTexture,
            POSITION: geometryWorldPositionTexture,
        };
        add(new FrameGraphCopyToBackbufferColorTask("show", graph), { sourceTexture: shown[geometry] });
    } else {
        task = add(new FrameGraphObjectRendererTask("objects", graph, scene), {
            ...drawing,
            targetTexture: clear.outputTexture,
            disableImageProcessing: true,
        });
        add(new FrameGraphImageProcessingTask("image", graph), {
            sourceTexture: task.outputTexture,
            targetTexture: backbufferColorTextureHandle,
        });
    }
    if (laterCamera) {
        const targetTexture = texture(Constants.TEXTURETYPE_UNSIGNED_BYTE, Constants.TEXTUREFORMAT_RGBA);
        const depthTexture = texture(Constants.TEXTURETYPE_UNSIGNED_BYTE, Constants.TEXTUREFORMAT_DEPTH32_FLOAT);
        add(new FrameGraphObjectRendererTask("later", graph, scene), {
            camera: laterCamera,
            objectList: everything,
            targetTexture,
            depthTexture,
        });
    }
    await graph.buildAsync();
    scene.frameGraph = graph;
    return task;
}
