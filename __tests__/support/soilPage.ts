// Page globals for the soil tests. Babylon's extras load on demand, so that their side effects cannot hide a missing import.
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import * as wiring from "../../src/material/wiring.js";

export { wiring };

export const extras = {
    mips: () => import("../../bench/mipReference.js"),
    custom: () => import("@babylonjs/core/Materials/Node/Blocks/customBlock.js"),
    multiply: () => import("@babylonjs/core/Materials/Node/Blocks/multiplyBlock.js"),
    output: () => import("@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js"),
    texture: () => import("@babylonjs/core/Materials/Textures/texture.js"),
    textureBlock: () => import("@babylonjs/core/Materials/Node/Blocks/Dual/textureBlock.js"),
    clusteredLights: async () => {
        await import("@babylonjs/core/Lights/Clustered/clusteredLightingSceneComponent.js");
        return import("@babylonjs/core/Lights/Clustered/clusteredLightContainer.js");
    },
    areaLight: () => import("@babylonjs/core/Lights/rectAreaLight.js"),
    cube: () => import("@babylonjs/core/Materials/Textures/rawCubeTexture.js"),
    harmonics: () => import("@babylonjs/core/Maths/sphericalPolynomial.js"),
    mirror: () => import("@babylonjs/core/Materials/Textures/mirrorTexture.js"),
    pbr: () => import("@babylonjs/core/Materials/PBR/pbrMaterial.js"),
    spot: () => import("@babylonjs/core/Lights/spotLight.js"),
    ssao: async () => {
        await import("@babylonjs/core/Engines/WebGPU/Extensions/engine.multiRender.js");
        return import("@babylonjs/core/PostProcesses/RenderPipeline/Pipelines/ssao2RenderingPipeline.js");
    },
    motionBlur: async () => {
        await import("@babylonjs/core/Rendering/prePassRendererSceneComponent.js");
        return import("@babylonjs/core/PostProcesses/motionBlurPostProcess.js");
    },
    frameGraph: () => import("./frameGraphPage.js"),
    taa: () => import("@babylonjs/core/PostProcesses/RenderPipeline/Pipelines/taaRenderingPipeline.js"),
    water: () => import("@babylonjs/materials/water/waterMaterial.js"),
    terrainMaterial: () => import("@babylonjs/materials/terrain/terrainMaterial.js"),
    mixMaterial: () => import("@babylonjs/materials/mix/mixMaterial.js"),
};

export const COLORS = {
    red: [255, 0, 0],
    green: [0, 255, 0],
    blue: [0, 0, 255],
    white: [255, 255, 255],
    yellow: [255, 255, 0],
    cyan: [0, 255, 255],
    grey: [128, 128, 128],
    black: [0, 0, 0],
};

/** Soils of plain colours, named after them. */
export const plainSoils = (...names) => names.map((name) => ({ name, albedo: Color3.FromInts(...COLORS[name]) }));

/** The same as images, so that they are read from the atlas. */
export const imageSoils = (...names) => names.map((name) => ({ name, albedo: image(4, 4, () => COLORS[name]) }));

/** The name of the nearest of `COLORS`. */
export function colorName(pixel) {
    const distance = (name) => Math.hypot(...COLORS[name].map((value, channel) => value - pixel[channel]));
    return Object.keys(COLORS).sort((a, b) => distance(a) - distance(b))[0];
}

/** Settings that leave a soil's texture as it is, and keep its atlas small. */
export const BARE = { secondScale: 0, closeDetail: 0, variation: 0, ambientOcclusion: 0, soilTextureSize: 64 };

export function pixelsOf(picture) {
    return Array.from({ length: picture.width * picture.height }, (_, at) => picture.at(at % picture.width, at / picture.width));
}

/** The pixels that are not background. */
export const groundOf = (picture) => pixelsOf(picture).filter(([r, g, b]) => !(r > 250 && g < 5 && b > 250));

export const meanOf = (pixels) =>
    [0, 1, 2].map((channel) => pixels.reduce((sum, pixel) => sum + pixel[channel], 0) / pixels.length);

/** The least and the greatest of `measure` over some pixels. */
export function spanOf(pixels, measure) {
    return pixels
        .map(measure)
        .reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}

/** The message of the TerrainError that a promise rejects with. */
export const refusalOf = (promise) =>
    promise.then(
        () => "accepted",
        (error) => (error.name === "TerrainError" ? error.message : `not a TerrainError: ${error.stack}`),
    );
