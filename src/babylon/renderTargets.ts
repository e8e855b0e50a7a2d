import type { Engine } from "@babylonjs/core/Engines/engine.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { CulledMesh } from "./culledMesh.js";

type Gather = (list: AbstractMesh[]) => void;
/** A render target texture, or the object renderer of a frame graph's task. */
type Target = Pick<RenderTargetTexture, "getCustomRenderList">;
type Hook = Target["getCustomRenderList"];

/** The terrains that draw into one of the host's render targets, and the hook that it had before. */
const joinedTargets = new WeakMap<Target, { gathers: Set<Gather>; hook: Hook; hostHook: Hook }>();

/** Makes a render target draw what `gather` adds, after what the host has listed. Returns the way to undo that. */
export function joinRenderTarget(target: Target, gather: Gather): () => void {
    let entry = joinedTargets.get(target);
    if (!entry) {
        const gathers = new Set<Gather>();
        const hostHook = target.getCustomRenderList;
        const list: AbstractMesh[] = [];
        const hook: Hook = (layer, listed, count) => {
            const hostList = hostHook?.(layer, listed, count);
            list.length = 0;
            for (let index = 0; index < (hostList?.length ?? count); index++) {
                const mesh = (hostList ?? listed!)[index];
                // With no list of its own, a target is given the main camera's meshes, whose chunks and objects are culled for the wrong view.
                if (!(mesh instanceof CulledMesh)) list.push(mesh);
            }
            for (const each of gathers) each(list);
            return list;
        };
        target.getCustomRenderList = hook;
        entry = { gathers, hook, hostHook };
        joinedTargets.set(target, entry);
    }
    const { gathers, hook, hostHook } = entry;
    gathers.add(gather);
    return () => {
        if (!gathers.delete(gather) || gathers.size > 0) return;
        joinedTargets.delete(target);
        if (target.getCustomRenderList === hook) target.getCustomRenderList = hostHook;
    };
}

/** Switches the host's scissor off, if it is on. Returns the call that puts it back. */
export function suspendScissor(engine: Engine | WebGPUEngine): () => void {
    if (engine.isWebGPU) {
        const scissor = (engine as WebGPUEngine)["_scissorCached"];
        const saved = { ...scissor };
        engine.disableScissor();
        return () => Object.assign(scissor, saved);
    }
    const gl = engine.getRenderingCanvas()!.getContext("webgl2")!;
    const wasOn = gl.isEnabled(gl.SCISSOR_TEST);
    gl.disable(gl.SCISSOR_TEST);
    return () => wasOn && gl.enable(gl.SCISSOR_TEST);
}
