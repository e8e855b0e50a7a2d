import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { GRAIN_LAYER } from "../../core/soil/grainLayers.js";
import { shadingOf } from "../chunkShading.js";
import { signed } from "../../babylon/shaderDialect.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import { declareGrainReads } from "./grainReads.js";
import { MOTTLING } from "./grainSpot.js";
import { addInput, addOutput, PortType, valueOf } from "./ports.js";
import { PROJECTIONS } from "./projections.js";
import { ShaderBlock } from "../../babylon/shaderBlock.js";

/** Adds one projection's share of the grain. Two of these cost less than a loop, whose axes would be variables. */
function addProjection(share: string, plane: string, lean: string): string {
    return `if (shares.${share} > 0.0) {
        vec4 bytes = grainRead(spot.${plane}, dx.${plane}, dy.${plane}, ${GRAIN_LAYER.far});
        vec4 texel = ${signed("bytes")} * shares.${share};
        lean += vec3(${lean});
        shades += texel.zw;
    }`;
}

const GRAIN = `
#ifdef TERRAIN_GRAIN
// The lean, and what to multiply the albedo by. It takes derivatives, so it must be called in no branch.
vec4 terrainGrain(vec3 place, vec3 facing, float grain) {
    vec3 lean = vec3(grainAbove.x, 0.0, grainAbove.y);
    vec2 shades = grainAbove.zw;
    // Ground that has only the projection from above needs no branch.
#if !defined(TERRAIN_FLAT_PROJECTION) && !defined(TERRAIN_CACHE_ONLY)
    // From the side the tile is 96 m, which divides the tiling period.
    vec3 spot = place / 96.0;
    vec3 dx = dFdx(spot);
    vec3 dy = dFdy(spot);
    vec3 shares = projectionShares(facing);
    lean *= shares.y;
    shades *= shares.y;
    ${addProjection("z", "xy", "texel.xy, 0.0")}
    ${addProjection("x", "zy", "0.0, texel.yx")}
#endif
    // The root keeps the crags of a narrow rib of rock, whose grain is averaged with that of the grass beside it.
    float crags = sqrt(max(grain, 0.0));
    float mottling = max(-grain, 0.0);
    lean *= 1.6 * crags + ${MOTTLING.lean} * mottling;
    float shade = 1.0 + 0.9 * crags * shades.x + ${MOTTLING.shade} * mottling * shades.y;

    // Strata dip gently, and show on the steep faces of bare rock. Their tile is 240 m high.
    vec2 bed = vec2((place.x - place.z) / 1200.0, dot(place, vec3(-0.2, 1.0, -0.1)) / 240.0);
    vec2 bedDx = dFdx(bed);
    vec2 bedDy = dFdy(bed);
    float bedding = max(2.0 * grain - 1.0, 0.0) * length(facing.xz);
    if (bedding > 0.0) {
        vec4 bytes = grainRead(bed + 0.008 * shades.x, bedDx, bedDy, ${GRAIN_LAYER.close});
        vec2 strata = ${signed("bytes.yz")} * bedding;
        lean += vec3(0.0, 1.1 * strata.y, 0.0);
        shade *= 1.0 + 0.3 * strata.x + 0.25 * strata.y;
    }
    return vec4(lean, shade);
}
#endif`;

/**
 * Adds crags and strata to rock, and mottling to plants, at scales that a soil's tile and a page's texels both miss. It is the
 * same near and far.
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
