// Wrapping makes the coordinates jump at a tile's edge, so the hardware would pick the coarsest mip there and draw a seam.
// These are the four cures of Pintér's "Large-Scale Terrain Rendering for Outdoor Games" (GPU Pro 2).
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { checkSetting } from "../../core/settings.js";
import { MIP_METHODS, TERRAIN_SETTINGS, type MipMethod } from "../../core/terrainSettings.js";
import { signed } from "../../babylon/shaderDialect.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import type { SoilAtlas } from "../soilAtlas.js";
import { ATLAS_READS } from "./atlasReads.js";
import { AtlasWrapBlock } from "./atlasWrapBlock.js";
import { addInput, addOutput, blockFeeding, PortType } from "./ports.js";
import { ShaderBlock } from "../../babylon/shaderBlock.js";

const DEFINES = MIP_METHODS.map((method) => `ATLAS_MIP_${method.toUpperCase()}`);

/** Samples the tile of an `AtlasWrapBlock` at the mip level that the hardware would choose for a texture of its own. */
export class AtlasMipBlock extends ShaderBlock {
    /** From an `AtlasWrapBlock`. */
    public readonly wrap = addInput(this, "wrap", PortType.Object);
    /** For a `SoilBlendBlock`, which samples as often as it needs. */
    public readonly sampler = addOutput(this, "sampler", PortType.Object);
    /** The rest are the sample at the wrap block's `uv` and `tile`. */
    public readonly albedo = addOutput(this, "albedo", PortType.Color3);
    public readonly height = addOutput(this, "height", PortType.Float);
    /** In tangent space, from -1 to 1. */
    public readonly normal = addOutput(this, "normal", PortType.Vector3);
    public readonly roughness = addOutput(this, "roughness", PortType.Float);
    public readonly level = addOutput(this, "level", PortType.Float);
    /** `method` as its place in the list, which is how the Node Material Editor handles a choice. */
    public methodIndex = MIP_METHODS.indexOf("branch");

    /**
     * @param name The block's name in the graph.
     */
    public constructor(name = "Atlas mip") {
        super(name, ["method"]);
    }

    public get method(): MipMethod {
        return MIP_METHODS[this.methodIndex];
    }

    public set method(method: MipMethod) {
        checkSetting("method", TERRAIN_SETTINGS.mipMethod, method);
        this.methodIndex = MIP_METHODS.indexOf(method);
    }

    /**
     * The atlas that a mesh is drawn with; see `AtlasWrapBlock.atlasFor`.
     * @param mesh A mesh that has this block in its material.
     */
    public atlasFor(mesh: AbstractMesh): SoilAtlas | undefined {
        return blockFeeding(this.wrap, AtlasWrapBlock)?.atlasFor(mesh);
    }

    public override getClassName(): string {
        return "AtlasMipBlock";
    }

    public override prepareDefines(defines: NodeMaterialDefines): void {
        for (let index = 0; index < DEFINES.length; index++) defines.setValue(DEFINES[index], index === this.methodIndex, true);
    }

    protected override _write(shader: ShaderWriter): void {
        const wrap = blockFeeding(this.wrap, AtlasWrapBlock);
        if (!wrap) shader.fail(`The wrap input of "${this.name}" must come from an AtlasWrapBlock.`);
        shader.uniforms({ atlasMips: "vec2" });
        shader.textures("defined(ATLAS)", "atlasAlbedoHeight", "atlasNormalRoughness");
        shader.textures("defined(ATLAS) && defined(ATLAS_MIP_LOOKUP)", "atlasLevelLookup");
        shader.functions("atlasRead", ATLAS_READS);
        if (!this.outputs.some((port) => port !== this.sampler && port.hasEndpoints)) return;

        const uv = shader.freeName("atlasCoordinates");
        const tile = shader.freeName("atlasIndex");
        shader.code(`vec2 ${uv} = ${wrap?._coordinates};\nfloat ${tile} = ${wrap?._index};`);
        const level = shader.output(this.level, `atlasLevel(dFdx(${uv}), dFdy(${uv}))`);
        shader.code(`atlasRead(${uv}, dFdx(${uv}), dFdy(${uv}), ${level}, ${tile});`);
        shader.output(this.albedo, "atlasAlbedo.rgb");
        shader.output(this.height, "atlasAlbedo.a");
        shader.output(this.roughness, "atlasNormal.b");
        const normal = shader.output(this.normal, `vec3(${signed("atlasNormal.xy")}, 0.0)`);
        shader.code(`${normal}.z = sqrt(max(1.0 - dot(${normal}, ${normal}), 0.0));`);
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const atlas = this.atlasFor(mesh);
        if (!atlas) return;
        if (this.roughness.hasEndpoints) atlas._requireRoughness();
        const { albedoHeight, normal, levelLookup, layout } = atlas._textures!;
        // Only the gradient method leaves anisotropy to the hardware.
        const isByHardware = this.method === "gradient";
        const most = isByHardware ? Math.max(mesh.getEngine().getCaps().maxAnisotropy, 1) : Infinity;
        const anisotropy = Math.min(atlas.settings.anisotropy, most);
        albedoHeight.texture.anisotropicFilteringLevel = isByHardware ? anisotropy : 1;
        normal.texture.anisotropicFilteringLevel = isByHardware ? anisotropy : 1;
        effect.setFloat2("atlasMips", layout.levels - 1, anisotropy);
        effect.setTexture("atlasAlbedoHeight", albedoHeight.texture);
        effect.setTexture("atlasNormalRoughness", normal.texture);
        effect.setTexture("atlasLevelLookup", levelLookup.texture);
    }
}
