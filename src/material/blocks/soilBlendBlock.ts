import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { MAX_SOILS } from "../../core/soil/soilPlan.js";
import { TERRAIN_SETTINGS } from "../../core/terrainSettings.js";
import { shadingOf } from "../chunkShading.js";
import { float } from "../../babylon/shaderDialect.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import { SOIL_TABLE_ROWS } from "../soilTable.js";
import { AtlasMipBlock } from "./atlasMipBlock.js";
import { declareCacheReads } from "./cacheReads.js";
import { declareGrainReads } from "./grainReads.js";
import { addInput, addOutput, blockFeeding, PortType, valueOf, type Port } from "./ports.js";
import { PROJECTIONS } from "./projections.js";
import { ShaderBlock } from "../../babylon/shaderBlock.js";
import { SOIL_BLENDING } from "./soilBlending.js";
import { SoilPageBlock } from "./soilPageBlock.js";
import { TerrainDebugBlock } from "./terrainDebugBlock.js";
import { TerrainSurfaceBlock } from "./terrainSurfaceBlock.js";

/** Soils lighter than this are not sampled. It is taken off every weight, so that a soil has no share where its branch ends. */
const LEAST_WEIGHT = "0.03";

/** Blends three soils from the atlas by their weights and heights, and fades into a far colour. */
export class SoilBlendBlock extends ShaderBlock {
    /** From an `AtlasMipBlock`. */
    public readonly sampler = addInput(this, "sampler", PortType.Object);
    /** Metres, in any space whose y is up; and the surface's normal in that space. */
    public readonly place = addInput(this, "place", PortType.Vector3);
    public readonly facing = addInput(this, "facing", PortType.Vector3);
    /** Three soils' indices, the same all over a triangle if they come from vertices; and their weights. */
    public readonly ids = addInput(this, "ids", PortType.Vector3);
    public readonly weights = addInput(this, "weights", PortType.Vector3);
    public readonly tint = addInput(this, "tint", PortType.Color3, true);
    /** What was taken off `place` to keep it small. Only tiles too large to repeat with it need it. */
    public readonly anchor = addInput(this, "anchor", PortType.Vector3, true);
    /** Shown where `nearness` is 0, and on chunks that are too far away to have a soil page. */
    public readonly farColor = addInput(this, "farColor", PortType.Color3, true);
    public readonly nearness = addInput(this, "nearness", PortType.Float, true);
    public readonly albedo = addOutput(this, "albedo", PortType.Color3);
    /** In the space of `facing`. */
    public readonly normal = addOutput(this, "normal", PortType.Vector3);
    public readonly roughness = addOutput(this, "roughness", PortType.Float);
    /** The mip level read, or 16 where none is. */
    public readonly level = addOutput(this, "level", PortType.Float);
    /** For a mesh that is no terrain. A terrain has settings of the same names. */
    public secondScale = TERRAIN_SETTINGS.secondScale.default;
    public closeDetail = TERRAIN_SETTINGS.closeDetail.default;
    /** @internal Whether, as last built, the block blends just what the cache of near ground holds. */
    public _suitsCache = false;

    /**
     * @param name The block's name in the graph.
     */
    public constructor(name = "Soil blend") {
        super(name, ["secondScale", "closeDetail"]);
    }

    public override getClassName(): string {
        return "SoilBlendBlock";
    }

    public override prepareDefines(defines: NodeMaterialDefines, material: NodeMaterial, mesh?: AbstractMesh): void {
        const chunk = shadingOf(mesh);
        // While a shader of the cache compiles, the chunk is drawn with the one that it had. So it must have one.
        const canSwitch = this._suitsCache && material.allowShaderHotSwapping && Boolean(mesh?.subMeshes?.[0]?.effect);
        const cover = (canSwitch && chunk?.terrain.nearCache?.coverOf(chunk)) || "none";
        defines.setValue("TERRAIN_CACHE", cover !== "none", true);
        defines.setValue("TERRAIN_CACHE_ONLY", cover === "whole", true);
    }

    protected override _write(shader: ShaderWriter): void {
        if (!blockFeeding(this.sampler, AtlasMipBlock))
            shader.fail(`The sampler input of "${this.name}" must come from an AtlasMipBlock.`);
        shader.uniforms({ soilDetail: "vec2" });
        shader.uniformArray("soilTable", SOIL_TABLE_ROWS, "ATLAS");
        declareGrainReads(shader);
        shader.functions("projections", PROJECTIONS);
        shader.functions("blendSoils", SOIL_BLENDING);
        declareCacheReads(shader);
        this._suitsCache = this._hasBuiltInWires();
        const place = valueOf(this.place);
        const anchor = valueOf(this.anchor, "vec3(0.0)");
        const facing = comesFromChunk(this.facing) ? valueOf(this.facing) : `normalize(${valueOf(this.facing)})`;
        const tint = valueOf(this.tint, "vec3(1.0)");
        const nearness = valueOf(this.nearness, "1.0");
        const albedo = shader.output(this.albedo, valueOf(this.farColor, "vec3(0.5)"));
        const normal = shader.output(this.normal, facing);
        const roughness = shader.output(this.roughness, "0.9");
        const level = shader.output(this.level, "16.0");
        shader.code(`#ifdef ATLAS
        {
            vec3 soilIds = clamp(floor(${valueOf(this.ids)} + 0.5), vec3(0.0), vec3(${float(MAX_SOILS - 1)}));
            vec3 soilWeights = max(${valueOf(this.weights)} - ${LEAST_WEIGHT}, vec3(0.0));
            // Derivatives are taken before any branch.
            vec3 soilAlongX = dFdx(${place});
            vec3 soilAlongY = dFdy(${place});
            if (${nearness} > 0.0) {
                float soilShown = 0.0;
                #ifdef TERRAIN_CACHE
                soilShown = ${nearness} * cacheRead(${place}.xz, ${anchor}.xz, soilAlongX.xz, soilAlongY.xz, ${normal});
                #endif
                #ifndef TERRAIN_CACHE_ONLY
                if (soilShown <= 0.0) {
                    blendSoils(${place}, ${anchor}, soilAlongX, soilAlongY, ${normal}, soilIds, soilWeights);
                    #ifdef TERRAIN_COLOR_MAP
                    // Wherever the map shows at all, each soil only varies the far colour, as its texture varies round its mean.
                    vec3 soilMapped = ${albedo} * (blendAlbedo.rgb + 0.04) / (blendMean + 0.04);
                    blendAlbedo = vec4(mix(blendAlbedo.rgb * ${tint}, soilMapped, min(8.0 * terrainMapShare, 1.0)), blendAlbedo.a);
                    #else
                    blendAlbedo *= vec4(${tint}, 1.0);
                    #endif
                    soilShown = ${nearness};
                }
                #endif
                ${albedo} = mix(${albedo}, blendAlbedo.rgb, soilShown);
                ${normal} = leanedNormal(${normal}, blendLean.xyz * soilShown);
                ${roughness} = mix(${roughness}, blendLean.w, soilShown);
                ${level} = blendAlbedo.a;
            }
        }
        #endif`);
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const atlas = blockFeeding(this.sampler, AtlasMipBlock)?.atlasFor(mesh);
        if (!atlas) return;
        if (this.roughness.hasEndpoints) atlas._requireRoughness();
        const chunk = shadingOf(mesh);
        chunk?.terrain.nearCache?.bind(effect, chunk);
        const { secondScale, closeDetail } = chunk?.terrain.settings ?? this;
        effect.setFloat2("soilDetail", secondScale, closeDetail);
        effect.setArray4("soilTable", atlas._table as unknown as number[]);
        effect.setTexture("terrainGrains", atlas._textures!.grains);
    }

    /** Other wires could animate the blend, or show its mip level, which the cache does not keep. */
    private _hasBuiltInWires(): boolean {
        const inputs = [this.place, this.facing, this.anchor, this.ids, this.weights, this.tint];
        return inputs.every(comesFromChunk) && this.level.endpoints.every((port) => port.ownerBlock instanceof TerrainDebugBlock);
    }
}

/** Whether an input takes the chunk's own value of that name, as it is at the mesh's own position. */
function comesFromChunk(input: Port): boolean {
    const block = blockFeeding(input, TerrainSurfaceBlock) ?? blockFeeding(input, SoilPageBlock);
    const position = block?.position.connectedPoint?.ownerBlock as InputBlock | undefined;
    return input.connectedPoint?.name === input.name && position?.isAttribute === true && position.name === "position";
}
