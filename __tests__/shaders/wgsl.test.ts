// The browser's own compiler proves that WGSL takes derivatives in uniform control flow only, unless a shader switches that off.
import { expect, test } from "@jest/globals";
import { useBrowser } from "../support/browser.js";
import { collectAllVariants } from "./variants.js";

const session = useBrowser();

/** The compiler's errors for each shader. */
const errorsOf = (shaders) =>
    session.run(async (shaders) => {
        const device = await (await navigator.gpu.requestAdapter()).requestDevice();
        device.pushErrorScope("validation");
        const reports = await Promise.all(shaders.map((code) => device.createShaderModule({ code }).getCompilationInfo()));
        await device.popErrorScope();
        return reports.flatMap(({ messages }) => messages.filter(({ type }) => type === "error").map(({ message }) => message));
    }, shaders);

test("every variant passes WGSL's uniformity analysis, which none switches off", async () => {
    const { shaders, untried } = await collectAllVariants(session, "webgpu");
    expect(untried).toEqual([]);
    expect(shaders.length).toBeGreaterThan(40);
    expect(shaders.filter((code) => code.includes("derivative_uniformity")).length).toBe(0);
    expect(await errorsOf(shaders)).toEqual([]);
    expect(session.problems).toEqual([]);

    const near = shaders.find((code) => code.includes("fn blendSoils"));
    const faulty = near.replace(/textureSampleLevel\((atlasAlbedoHeight, \w+, \w+),.*;/g, "textureSample($1);");
    expect(await errorsOf([faulty])).toEqual([expect.stringContaining("uniform control flow")]);
    session.problems.length = 0;
});
