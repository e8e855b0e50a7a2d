// A hardware texture array with a given mip chain. Babylon can neither upload an array's levels on WebGL2 nor cut its chain short,
// so this goes to each API directly.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { WebGPUHardwareTexture } from "@babylonjs/core/Engines/WebGPU/webgpuHardwareTexture.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import { RawTexture2DArray } from "@babylonjs/core/Materials/Textures/rawTexture2DArray.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** `chains[layer][level]` holds square RGBA bytes. */
export function createTextureArray(chains: Uint8Array[][], scene: Scene): RawTexture2DArray {
    const size = Math.sqrt(chains[0][0].length / 4);
    const layers = chains.length;
    const levels = chains[0].length;
    const engine = scene.getEngine();
    const blank = engine.isWebGPU ? null : new Uint8Array(4 * size * size * layers);
    const array = new RawTexture2DArray(blank, size, size, layers, Constants.TEXTUREFORMAT_RGBA, scene);
    array.wrapU = Constants.TEXTURE_WRAP_ADDRESSMODE;
    array.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
    array.anisotropicFilteringLevel = 1;
    const internal = array.getInternalTexture()!;
    const forEachImage = (write: (pixels: Uint8Array<ArrayBuffer>, layer: number, level: number, side: number) => void): void =>
        chains.forEach((chain, layer) => chain.forEach((pixels, level) => write(pixels.slice(), layer, level, size >> level)));

    if (engine.isWebGPU) {
        const hardware = internal._hardwareTexture as WebGPUHardwareTexture;
        const { queue } = (engine as unknown as { _device: GPUDevice })._device;
        forEachImage((pixels, z, mipLevel, side) => {
            const target = { texture: hardware.underlyingResource!, mipLevel, origin: { x: 0, y: 0, z } };
            queue.writeTexture(target, pixels, { bytesPerRow: 4 * side }, [side, side]);
        });
        hardware.createView({ dimension: "2d-array", mipLevelCount: levels });
    } else {
        const gl = (engine as ThinEngine)._gl;
        (engine as ThinEngine)._bindTextureDirectly(gl.TEXTURE_2D_ARRAY, internal, true, true);
        forEachImage((pixels, layer, level, side) =>
            gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, level, 0, 0, layer, side, side, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels),
        );
        gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MAX_LEVEL, levels - 1);
    }
    return array;
}

/** Shows one layer, unlit, by ordinary sampling. Babylon's `TextureBlock` writes invalid WGSL for an array. */
export function createArrayMaterial(array: RawTexture2DArray, layer: number, repeats: number, scene: Scene): ShaderMaterial {
    const glsl = {
        vertexSource: `attribute vec3 position;
            attribute vec2 uv;
            uniform mat4 worldViewProjection;
            varying vec2 spot;
            void main() {
                spot = uv;
                gl_Position = worldViewProjection * vec4(position, 1.0);
            }`,
        fragmentSource: `uniform highp sampler2DArray soils;
            varying vec2 spot;
            void main() {
                gl_FragColor = vec4(texture(soils, vec3(spot * float(${repeats}), ${layer})).rgb, 1.0);
            }`,
    };
    const wgsl = {
        vertexSource: `attribute position: vec3f;
            attribute uv: vec2f;
            uniform worldViewProjection: mat4x4f;
            varying spot: vec2f;
            @vertex
            fn main(input: VertexInputs) -> FragmentInputs {
                vertexOutputs.spot = input.uv;
                vertexOutputs.position = uniforms.worldViewProjection * vec4f(input.position, 1.0);
            }`,
        fragmentSource: `var soils: texture_2d_array<f32>;
            var soilsSampler: sampler;
            varying spot: vec2f;
            @fragment
            fn main(input: FragmentInputs) -> FragmentOutputs {
                fragmentOutputs.color = vec4f(textureSample(soils, soilsSampler, input.spot * ${repeats}, ${layer}).rgb, 1.0);
            }`,
    };
    const { isWebGPU } = scene.getEngine();
    return new ShaderMaterial("array", scene, isWebGPU ? wgsl : glsl, {
        attributes: ["position", "uv"],
        uniforms: ["worldViewProjection"],
        shaderLanguage: isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL,
    }).setTexture("soils", array);
}
