import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { GRAIN_LAYER } from "../../core/soil/grainLayers.js";
import { shadingOf } from "../chunkShading.js";
import { signed } from "../../babylon/shaderDialect.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import { declareGrainReads } from "./grainReads.js";
import { addInput, addOutput, PortType, valueOf } from "./ports.js";
import { PROJECTIONS } from "./projections.js";
import { ShaderBlock } from "../../babylon/shaderBlock.js";

/** Adds one projection's share of the grain. Three of these cost less than a loop, whose axes would be variables. */
function addProjection(share: string, plane: string, lean: string): string {
    return `if (shares.${share} > 0.0) {
        vec4 bytes = grainRead(spot.${plane}, dx.${plane}, dy.${plane}, ${GRAIN_LAYER.far});
        vec4 texel = ${signed("bytes")} * shares.${share};
        lean += vec3(${lean});
        shades += texel.zw;
    }`;
}

/** The tile is 96 m, which divides the tiling period. */
const GRAIN = `
#ifdef TERRAIN_GRAIN
// The lean, and what to multiply the albedo by. It takes derivatives, so it must be called in no branch.
vec4 terrainGrain(vec3 place, vec3 facing, float grain) {
    vec3 spot = place / 96.0;
#if defined(TERRAIN_FLAT_PROJECTION) || defined(TERRAIN_CACHE_ONLY)
    // Such ground has only the projection from above, which needs no branch.
    vec4 bytes = grainReadEverywhere(spot.xz, ${GRAIN_LAYER.far});
    vec4 texel = ${signed("bytes")};
    vec3 lean = vec3(texel.x, 0.0, texel.y);
    vec2 shades = texel.zw;
#else
    vec3 dx = dFdx(spot);
    vec3 dy = dFdy(spot);
    vec3 shares = projectionShares(facing);
    vec3 lean = vec3(0.0);
    vec2 shades = vec2(0.0);
    ${addProjection("y", "xz", "texel.x, 0.0, texel.y")}
    ${addProjection("z", "xy", "texel.xy, 0.0")}
    ${addProjection("x", "zy", "0.0, texel.yx")}
#endif
    float crags = max(grain, 0.0);
    float mottling = max(-grain, 0.0);
    return vec4((1.3 * crags + 0.3 * mottling) * lean, 1.0 + 0.9 * crags * shades.x + 0.36 * mottling * shades.y);
}
#endif`;

/**
 * Adds crags to rock and mottling to plants, at the scale between a soil's tile and a page's texel. It is the same near and far.
 */
export class TerrainGrainBlock extends ShaderBlock {
    /** These three come from a `TerrainSurfaceBlock`. */
    public readonly place = addInput(this, "place", PortType.Vector3);
    public readonly facing = addInput(this, "facing", PortType.Vector3);
    public readonly grain = addInput(this, "grain", PortType.Float);
    public readonly albedo = addInput(this, "albedo", PortType.Color3);
    public readonly normal = addInput(this, "normal", PortType.Vector3);
    public readonly grainedAlbedo = addOutput(this, "grainedAlbedo", PortType.Color3);
    public readonly grainedNormal = addOutput(this, "grainedNormal", PortType.Vector3);

    /**
     * @param name The block's name in the graph.
     */
    public constructor(name = "Terrain grain") {
        super(name);
    }

    public override getClassName(): string {
        return "TerrainGrainBlock";
    }

    public override prepareDefines(defines: NodeMaterialDefines, _material: NodeMaterial, mesh?: AbstractMesh): void {
        const terrain = shadingOf(mesh)?.terrain;
        defines.setValue("TERRAIN_GRAIN", terrain?.atlas._textures?.hasGrain === true && terrain.settings.variation > 0, true);
    }

    protected override _write(shader: ShaderWriter): void {
        declareGrainReads(shader);
        shader.functions("projections", PROJECTIONS);
        shader.functions("terrainGrain", GRAIN);
        const albedo = shader.output(this.grainedAlbedo, valueOf(this.albedo));
        const normal = shader.output(this.grainedNormal, valueOf(this.normal));
        shader.code(`#ifdef TERRAIN_GRAIN
        {
            vec4 grainSum = terrainGrain(${valueOf(this.place)}, ${valueOf(this.facing)}, ${valueOf(this.grain)});
            ${albedo} *= grainSum.w;
            ${normal} = leanedNormal(${normal}, grainSum.xyz);
        }
        #endif`);
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const textures = shadingOf(mesh)?.terrain.atlas._textures;
        if (textures) effect.setTexture("terrainGrains", textures.grains);
    }
}
