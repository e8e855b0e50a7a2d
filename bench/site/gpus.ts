import type { Backend } from "../../playground/createEngine.js";

export interface Gpu {
    name: string;
    isSoftware: boolean;
}

const SOFTWARE = /swiftshader|llvmpipe|lavapipe|softpipe|software|basic render|\bwarp\b/i;

function findWebGl(): Gpu | undefined {
    const gl = document.createElement("canvas").getContext("webgl2");
    if (!gl) return undefined;
    const name = String(gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
    gl.getExtension("WEBGL_lose_context")?.loseContext();
    return { name, isSoftware: SOFTWARE.test(name) };
}

async function findWebGpuAsync(): Promise<Gpu | undefined> {
    const adapter = await navigator.gpu?.requestAdapter().catch(() => null);
    if (!adapter) return undefined;
    const { vendor, architecture, description, isFallbackAdapter }: Partial<GPUAdapterInfo> = adapter.info ?? {};
    const name = [...new Set([vendor, architecture, description])].filter(Boolean).join(" ") || "not named by the browser";
    return { name, isSoftware: isFallbackAdapter === true || SOFTWARE.test(name) };
}

/** What each engine would draw with, asked for as a stage asks; undefined where the browser lacks that engine. */
export async function findGpusAsync(): Promise<Record<Backend, Gpu | undefined>> {
    return { webgl2: findWebGl(), webgpu: await findWebGpuAsync() };
}
