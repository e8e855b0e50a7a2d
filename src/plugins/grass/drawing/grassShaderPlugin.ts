import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { addPlugin, enablePlugin } from "../../../babylon/materials.js";
import { toLanguage } from "../../../babylon/shaderDialect.js";
import { GRAIN_LAYER } from "../../../core/soil/grainLayers.js";
import { declareParts, texturesOf, uniformsOf, type ShaderPart } from "../../effects/shaderPart.js";
import { INSTANCE_ATTRIBUTES, VERTEX_ATTRIBUTE, type BladeMesh } from "./bladeMesh.js";
import { GRAINS, type GrassUniforms } from "./grassUniforms.js";

const NAME = "TerrainGrass";
/** Before the plugins for shadows and weather, which work on what this one gives them. */
const PRIORITY = 200;
const ATTRIBUTES = [VERTEX_ATTRIBUTE, ...INSTANCE_ATTRIBUTES];

export interface GrassShader {
    /** Its function `grassMakeVertex` writes `grassPosition`, `grassNormal` and the `varyings`. */
    vertex: ShaderPart;
    /** Variables of type vec4. The fragment stage reads each under its name with `At` added. */
    varyings: string[];
    /** The fragment stage's code, by the place that it goes. */
    fragment(isWgsl: boolean): Record<string, string>;
}

/** Makes a Standard or PBR material draw a `BladeMesh`. */
export class GrassShaderPlugin extends MaterialPluginBase {
    public constructor(
        material: Material,
        private readonly _uniforms: GrassUniforms,
        private readonly _shader: GrassShader,
    ) {
        // The define keeps Babylon from taking another material's shader from its cache.
        // Babylon asks for the code as soon as the plugin is added, so it is added only once the fields are set.
        super(material, NAME, PRIORITY, { [_shader.vertex.name]: true }, false);
        this.doNotSerialize = true;
        this.registerForExtraEvents = true;
        addPlugin(material, this);
        enablePlugin(this);
    }

    public override getClassName(): string {
        return NAME;
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override getAttributes(attributes: string[]): void {
        attributes.push(...ATTRIBUTES);
    }

    public override getSamplers(samplers: string[]): void {
        samplers.push(...texturesOf([this._shader.vertex]), GRAINS);
    }

    public override getUniforms(): { externalUniforms: string[] } {
        return { externalUniforms: uniformsOf([this._shader.vertex]) };
    }

    /** Unlike the ordinary bind, this one runs for every mesh, and for frozen materials. */
    public override hardBindForSubMesh(_buffer: UniformBuffer, _scene: Scene, _engine: AbstractEngine, subMesh: SubMesh): void {
        this._uniforms.bind(subMesh.effect!, subMesh.getMesh() as BladeMesh);
    }

    public override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> {
        const { vertex, varyings, fragment } = this._shader;
        const isWgsl = language === ShaderLanguage.WGSL;
        const declare = (kind: string, name: string): string =>
            isWgsl ? `${kind} ${name}: vec4f;\n` : `${kind} vec4 ${name};\n`;
        const declarations = varyings.map((name) => declare("varying", `${name}At`)).join("");
        if (shaderType === "fragment") {
            const code = fragment(isWgsl);
            return { ...code, CUSTOM_FRAGMENT_DEFINITIONS: declarations + (code.CUSTOM_FRAGMENT_DEFINITIONS ?? "") };
        }
        const attributes = ATTRIBUTES.map((name) => declare("attribute", name)).join("");
        const inputs = ATTRIBUTES.map((name) => (isWgsl ? `vertexInputs.${name}` : name)).join(", ");
        const outputs = varyings.map((name) => `${isWgsl ? "vertexOutputs." : ""}${name}At = ${name};`).join("\n");
        const matrices = isWgsl ? "mesh.world, scene.viewProjection" : "world, viewProjection";
        const main = `
            grassMakeVertex(${inputs}, ${matrices});
            positionUpdated = grassPosition;
            #ifdef NORMAL
            normalUpdated = grassNormal;
            #endif
            ${outputs}`;
        return {
            CUSTOM_VERTEX_DEFINITIONS: attributes + declarations + declareGrains(isWgsl) + declareParts([vertex], isWgsl),
            CUSTOM_VERTEX_UPDATE_POSITION: toLanguage(main, isWgsl),
        };
    }
}

/** Declares `grassReadGrain`. The two languages pass an array's layer differently. */
function declareGrains(isWgsl: boolean): string {
    const texture = isWgsl
        ? `var ${GRAINS}Sampler: sampler;\nvar ${GRAINS}: texture_2d_array<f32>;`
        : `uniform highp sampler2DArray ${GRAINS};`;
    const coordinates = isWgsl ? `spot, ${GRAIN_LAYER.far}` : `vec3(spot, ${GRAIN_LAYER.far})`;
    const read = `
        vec4 grassReadGrain(vec2 spot) {
            return textureLod(${GRAINS}, ${coordinates}, 0.0);
        }`;
    return `${texture}\n${toLanguage(read, isWgsl)}\n`;
}
