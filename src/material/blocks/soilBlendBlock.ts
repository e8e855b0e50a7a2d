import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { TERRAIN_SETTINGS } from "../../terrainSettings.js";
import { shadingOf } from "../chunkShading.js";
import { signed } from "../shaderDialect.js";
import type { ShaderWriter } from "../shaderWriter.js";
import { SOIL_TABLE_ROWS } from "../soilTable.js";
import { AtlasMipBlock } from "./atlasMipBlock.js";
import { addInput, addOutput, blockFeeding, PortType, valueOf } from "./ports.js";
import { forEachProjection, PROJECTIONS } from "./projections.js";
import { ShaderBlock } from "./shaderBlock.js";

const BLENDING = `
#ifdef ATLAS
// One soil: albedo and height; then its lean, its roughness, and 1 if it takes the close detail.
vec4 layerAlbedo;
vec4 layerLean;
// All soils: albedo and mip level; then their lean and roughness.
vec4 blendAlbedo;
vec4 blendLean;

// Past the last mip a tile would sparkle, so it fades into its mean, and is then not read at all.
float soilClarity(float level) {
    return clamp(1.0 + ($atlasMips.x - level) / 1.5, 0.0, 1.0);
}

float soilLayer(float id, vec2 spot, vec2 anchor, vec2 dx, vec2 dy, float levelAtOneMetre, bool isBroken) {
    vec4 tiling = $soilTable[2 * int(id)];
    vec4 mean = $soilTable[2 * int(id) + 1];
    vec2 whole = spot + anchor * tiling.z;
    layerAlbedo = vec4(mean.rgb, 0.5);
    layerLean = vec4(0.0, 0.0, mean.a, step(1e-9, tiling.y));
    float level = levelAtOneMetre + log2(tiling.x);
    float clarity = tiling.w * soilClarity(level);
    if (clarity > 0.0) {
        atlasRead(whole * tiling.x, dx * tiling.x, dy * tiling.x, level, id, isBroken);
        layerAlbedo = mix(layerAlbedo, atlasAlbedo, clarity);
        layerLean = mix(layerLean, vec4(${signed("atlasNormal.xy")}, atlasNormal.z, layerLean.w), clarity);
    }
    // The second scale comes in as the first grows small: up close, it would show giant blades and pebbles.
    float larger = levelAtOneMetre + log2(max(tiling.y, 1e-9));
    float second = $soilDetail.x * layerLean.w * clamp(0.4 * level - 0.4, 0.0, 1.0) * soilClarity(larger);
    if (second > 0.0) {
        atlasRead(whole * tiling.y, dx * tiling.y, dy * tiling.y, larger, id, isBroken);
        vec3 shade = mix(vec3(1.0), (atlasAlbedo.rgb + 0.02) / (mean.rgb + 0.02), second);
        layerAlbedo = vec4(layerAlbedo.rgb * shade, layerAlbedo.a + (atlasAlbedo.a - 0.5) * second);
        layerLean += vec4(${signed("atlasNormal.xy")} * second, 0.0, 0.0);
    }
    return level;
}

void blendSoils(vec3 place, vec3 anchor, vec3 alongX, vec3 alongY, vec3 facing, vec3 ids, vec3 weights, bool isBroken) {
    blendAlbedo = vec4(0.0);
    blendLean = vec4(0.0);
    ${forEachProjection(
        "facing",
        `vec2 spot = vec2(dot(place, across), dot(place, up));
        vec2 dx = vec2(dot(alongX, across), dot(alongX, up));
        vec2 dy = vec2(dot(alongY, across), dot(alongY, up));
        float levelAtOneMetre = atlasLevel(dx, dy);
        vec4 albedo = vec4(0.0);
        vec4 lean = vec4(0.0);
        float total = 1e-12;
        vec3 slotIds = ids;
        vec3 slotWeights = weights;
        for (int slot = 0; slot < 3; slot++) {
            if (slotWeights.x > 0.0) {
                float level = soilLayer(slotIds.x, spot, vec2(dot(anchor, across), dot(anchor, up)), dx, dy, levelAtOneMetre, isBroken);
                // The higher soil wins. Where mips have levelled the heights, this is the squared weight that far colours use.
                float claim = slotWeights.x * slotWeights.x * exp2(11.0 * (layerAlbedo.a - 0.5));
                albedo += claim * vec4(layerAlbedo.rgb, level);
                lean += claim * layerLean;
                total += claim;
            }
            if (slotWeights.y + slotWeights.z <= 0.0) {
                break;
            }
            slotIds = slotIds.yzx;
            slotWeights = vec3(slotWeights.yz, 0.0);
        }
        albedo /= total;
        lean /= total;
        // Where the soil's texels grow larger than pixels, a grey grain of 0.6 m stands in for the detail that they lack.
        float closeness = $soilDetail.y * lean.w * clamp(0.5 - 0.5 * albedo.a, 0.0, 1.0);
        if (closeness > 0.0) {
            albedo = vec4(albedo.rgb * mix(1.0, texture(soilCloseGrain, spot / 0.6).x * 1.992, closeness), albedo.a);
        }
        blendAlbedo += share * albedo;
        blendLean += share * vec4(lean.x * across + lean.y * up, lean.z);`,
    )}
}
#endif`;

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

    public constructor(name = "Soil blend") {
        super(name);
    }

    public override getClassName(): string {
        return "SoilBlendBlock";
    }

    public override serialize(): object {
        return { ...(super.serialize() as object), secondScale: this.secondScale, closeDetail: this.closeDetail };
    }

    public override _deserialize(saved: { secondScale: number; closeDetail: number }, scene: Scene, rootUrl: string): void {
        super._deserialize(saved, scene, rootUrl);
        ({ secondScale: this.secondScale, closeDetail: this.closeDetail } = saved);
    }

    protected override _write(shader: ShaderWriter): void {
        if (!blockFeeding(this.sampler, AtlasMipBlock))
            shader.fail(`The sampler input of "${this.name}" must come from an AtlasMipBlock.`);
        shader.uniforms({ soilDetail: "vec2" });
        shader.uniformArray("soilTable", SOIL_TABLE_ROWS, "ATLAS");
        shader.textures("defined(ATLAS)", "soilCloseGrain");
        shader.functions("projections", PROJECTIONS);
        shader.functions("blendSoils", BLENDING);
        const [place, facing, nearness] = [
            valueOf(this.place),
            `normalize(${valueOf(this.facing)})`,
            valueOf(this.nearness, "1.0"),
        ];
        const albedo = shader.output(this.albedo, valueOf(this.farColor, "vec3(0.5)"));
        const normal = shader.output(this.normal, facing);
        const roughness = shader.output(this.roughness, "0.9");
        const level = shader.output(this.level, "16.0");
        shader.code(`#ifdef ATLAS
        {
            // Derivatives are taken before any branch.
            vec3 soilIds = floor(${valueOf(this.ids)} + 0.5);
            vec3 soilAlongX = dFdx(${place});
            vec3 soilAlongY = dFdy(${place});
            vec3 soilWeights = max(${valueOf(this.weights)} - ${LEAST_WEIGHT}, vec3(0.0));
            // A pixel that skips a soil is as useless to its neighbours' derivatives as one that reads another.
            bool soilIsBroken = atlasIsBroken(dot((soilIds + 1.0) * sign(soilWeights), vec3(1.0, 64.0, 4096.0)));
            if (${nearness} > 0.0) {
                blendSoils(${place}, ${valueOf(this.anchor, "vec3(0.0)")}, soilAlongX, soilAlongY, ${normal}, soilIds, soilWeights, soilIsBroken);
                ${albedo} = mix(${albedo}, blendAlbedo.rgb * ${valueOf(this.tint, "vec3(1.0)")}, ${nearness});
                ${normal} = leanedNormal(${normal}, blendLean.xyz * ${nearness});
                ${roughness} = mix(${roughness}, blendLean.w, ${nearness});
                ${level} = blendAlbedo.a;
            }
        }
        #endif`);
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const atlas = blockFeeding(this.sampler, AtlasMipBlock)?.atlasFor(mesh);
        if (!atlas) return;
        if (this.roughness.hasEndpoints) atlas._requireRoughness();
        const { secondScale, closeDetail } = shadingOf(mesh)?.terrain.settings ?? this;
        effect.setFloat2("soilDetail", secondScale, closeDetail);
        effect.setArray4("soilTable", atlas._table as unknown as number[]);
        effect.setTexture("soilCloseGrain", atlas._textures!.closeGrain);
    }
}

RegisterClass("BABYLON.SoilBlendBlock", SoilBlendBlock);
