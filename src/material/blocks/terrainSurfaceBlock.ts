import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { GRAIN_LAYER } from "../../core/soil/grainLayers.js";
import { ORDINARY_LENS } from "../../core/tree/selection.js";
import { PALETTE_ROW } from "../../core/voxel/blockFormat.js";
import { bindPageFrame, bindPlace, shadingOf } from "../chunkShading.js";
import { signed } from "../../babylon/shaderDialect.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import { declareBlockFace } from "./blockFace.js";
import { declareGrainReads } from "./grainReads.js";
import { grainSpotOf } from "./grainSpot.js";
import { declareMapShare } from "./mapShare.js";
import { bindPlainColor, declareFarAttributes } from "./meshVertex.js";
import { addInput, addOutput, PortType, valueOf } from "./ports.js";
import { ShaderBlock } from "../../babylon/shaderBlock.js";

const SURFACE = `
// An upward unit vector, from the two bytes that hold its x and z, stretched with the terrain.
vec3 terrainDirection(vec2 bytes) {
    vec2 lean = ${signed("bytes")};
    return normalize(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 1e-4)), lean.y) / $terrainScale);
}

// From 0 to 1: patches of about 12 m in which near shading gives way to far. Both waves' lengths divide the tiling period.
float terrainFadeMask(vec2 spot) {
    vec2 waves = abs(fract(spot / 24.0 + abs(fract(spot.yx / 37.5) - 0.5)) - 0.5);
    return waves.x + waves.y;
}`;

/**
 * Reads the chunk's surface: from its page on a heightfield, and from its vertices elsewhere. Positions and directions are along
 * the terrain's own axes, in world metres.
 */
export class TerrainSurfaceBlock extends ShaderBlock {
    /** The mesh's `position` attribute. */
    public readonly position = addInput(this, "position", PortType.Vector3);
    public readonly worldPosition = addInput(this, "worldPosition", PortType.Vector4);
    public readonly cameraPosition = addInput(this, "cameraPosition", PortType.Vector3);
    /** `place + anchor` is the position. The anchor is a multiple of 2,400 m, which keeps `place` small and precise. */
    public readonly place = addOutput(this, "place", PortType.Vector3);
    public readonly anchor = addOutput(this, "anchor", PortType.Vector3);
    /** The ground's normal. */
    public readonly facing = addOutput(this, "facing", PortType.Vector3);
    /** The soils' mean colour. */
    public readonly farColor = addOutput(this, "farColor", PortType.Color3);
    /** 1 where soil textures show, falling patchily to 0 at the near range. */
    public readonly nearness = addOutput(this, "nearness", PortType.Float);
    /** For a `TerrainGrainBlock`. */
    public readonly grain = addOutput(this, "grain", PortType.Float);
    /** The share of ambient light that reaches the ground. */
    public readonly occlusion = addOutput(this, "occlusion", PortType.Float);
    /** The axis of the cone of open sky. */
    public readonly skyDirection = addOutput(this, "skyDirection", PortType.Vector3);
    /** The cosine of the angle from that axis to the cone's edge. */
    public readonly aperture = addOutput(this, "aperture", PortType.Float);
    /** Turns directions to the world's axes. */
    public readonly toWorld = addOutput(this, "toWorld", PortType.Matrix);

    /**
     * @param name The block's name in the graph.
     */
    public constructor(name = "Terrain surface") {
        super(name);
    }

    public override getClassName(): string {
        return "TerrainSurfaceBlock";
    }

    public override prepareDefines(defines: NodeMaterialDefines, _material: NodeMaterial, mesh?: AbstractMesh): void {
        const { settings, layout, soils } = shadingOf(mesh)?.terrain ?? {};
        defines.setValue("TERRAIN_CHUNK", settings !== undefined, true);
        defines.setValue("TERRAIN_PAGED", layout === "paged", true);
        defines.setValue("TERRAIN_MESH", layout === "mesh", true);
        defines.setValue("TERRAIN_BLOCKS", layout === "blocks", true);
        defines.setValue("TERRAIN_COLOR_MAP", soils?.hasColorMap === true, true);
        defines.setValue("TERRAIN_SKY", layout === "paged" && settings!.ambientOcclusion + settings!.variation > 0, true);
        defines.setValue("TERRAIN_FLAT_PROJECTION", settings?.cliffProjection === false && layout === "paged", true);
    }

    protected override _write(shader: ShaderWriter): void {
        shader.uniforms({ terrainPageFrame: "vec4", terrainSpan: "vec3", terrainOrigin: "vec3", terrainAnchor: "vec3" });
        shader.uniforms({ terrainScale: "vec3", terrainRotation: "mat4", terrainRanges: "vec4" });
        shader.textures("defined(TERRAIN_PAGED)", "terrainNormalPage");
        shader.textures("defined(TERRAIN_PAGED) || defined(TERRAIN_COLOR_MAP)", "terrainColorPage");
        shader.textures("defined(TERRAIN_SKY)", "terrainSkyPage");
        declareMapShare(shader);
        declareGrainReads(shader);
        declareFarAttributes(shader);
        shader.functions("terrainDirection", SURFACE);
        const position = valueOf(this.position);
        const readBlock = declareBlockFace(shader, position);
        const place = shader.output(this.place, position);
        const anchor = shader.output(this.anchor, "vec3(0.0)");
        const facing = shader.output(this.facing, "vec3(0.0, 1.0, 0.0)");
        const sky = shader.output(this.skyDirection, "vec3(0.0, 1.0, 0.0)");
        const nearness = shader.output(this.nearness, "1.0");
        const occlusion = shader.output(this.occlusion, "1.0");
        const grain = shader.output(this.grain, "0.0");
        const aperture = shader.output(this.aperture, "0.0");
        const color = shader.output(this.farColor, "vec3(0.35, 0.44, 0.21)");
        const toWorld = shader.output(
            this.toWorld,
            "mat4(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0)",
        );
        shader.code(`#ifdef TERRAIN_CHUNK
        {
            ${place} = ${position} * $terrainSpan + $terrainOrigin;
            ${anchor} = $terrainAnchor;
            ${toWorld} = $terrainRotation;
            float eyeDistance = distance(${valueOf(this.worldPosition)}.xyz, ${valueOf(this.cameraPosition)}) * $terrainRanges.x + $terrainRanges.y;
            ${nearness} = smoothstep(0.0, 1.0, 3.5 * (1.0 - eyeDistance) - 0.6 * terrainFadeMask(${place}.xz));
            #ifdef TERRAIN_GRAIN
            vec2 grainSpot = ${grainSpotOf(place)};
            grainAbove = ${signed(`grainReadEverywhere(grainSpot, ${GRAIN_LAYER.far})`)};
            #endif
            #ifdef TERRAIN_PAGED
            vec2 pageSpot = ${position}.xz * $terrainPageFrame.xy + $terrainPageFrame.zw;
            #ifdef TERRAIN_SKY
            vec4 pageSky = texture(terrainSkyPage, pageSpot);
            #endif
            #if defined(TERRAIN_GRAIN) && defined(TERRAIN_SKY) && !defined(TERRAIN_COLOR_MAP)
            // A slope stretches a page's texels into smears. Moving each read by under a texel, as the crags lean, breaks them
            // into sharp edges. The sky's direction stands in for the slope, so nothing moves on level ground, nor on a
            // sheer cliff, where a texel is tens of metres high.
            float jitter = max(0.006 - 0.03 * abs(length(pageSky.xy - 0.5) - 0.2), 0.0);
            pageSpot += grainAbove.xy * jitter * (1.0 - ${nearness});
            // Hollows are damp, and so darker.
            grainAbove -= vec4(0.0, 0.0, 0.5, 1.0) * (1.0 - pageSky.z);
            #endif
            vec4 pageColor = texture(terrainColorPage, pageSpot);
            ${facing} = terrainDirection(vec2(pageColor.a, texture(terrainNormalPage, pageSpot).x));
            ${sky} = ${facing};
            ${color} = pageColor.rgb;
            #ifdef TERRAIN_SKY
            ${sky} = normalize(mix(${facing}, terrainDirection(pageSky.xy), $terrainRanges.z));
            ${occlusion} = mix(1.0, pageSky.z, $terrainRanges.z);
            ${grain} = ${signed("pageSky.w")};
            #endif
            #endif
            #ifdef TERRAIN_MESH
            ${facing} = normalize(${signed("terrainNormalAt.xyz")} / $terrainScale + 1e-6);
            ${sky} = normalize(mix(${facing}, normalize(terrainSkyAt.xyz / $terrainScale + 1e-6), $terrainRanges.z) + 1e-6);
            if (!gl_FrontFacing) {
                ${facing} = -${facing};
                ${sky} = ${facing};
            }
            // Rounding can take an interpolated 0 below 0, and the power of that is no number.
            ${color} = mix(max(terrainColorAt.rgb, vec3(0.0)), $terrainPlainColor.rgb, $terrainPlainColor.a);
            ${occlusion} = mix(1.0, terrainNormalAt.w, $terrainRanges.z);
            ${grain} = ${signed("terrainColorAt.a")} * (1.0 - $terrainPlainColor.a);
            #ifdef TERRAIN_COLOR_MAP
            // The vertices then hold how much of the map paint leaves, in place of the grain, which follows the slope.
            vec4 mapColor = texture(terrainColorPage, ${position}.xz * $terrainPageFrame.xy + $terrainPageFrame.zw) * terrainColorAt.a;
            terrainMapShare = mapColor.a;
            ${color} = max(${color} * (1.0 - mapColor.a) + mapColor.rgb, vec3(0.0));
            ${grain} = clamp(10.0 - 12.7 * ${facing}.y, -1.0, 1.0) * (1.0 - mapColor.a);
            #endif
            #endif
            #ifdef TERRAIN_BLOCKS
            ${readBlock}
            vec4 blockColor = blockTexel(${PALETTE_ROW.color} + blockPart.y);
            ${facing} = blockFacing;
            ${sky} = blockFacing;
            ${color} = mix(blockColor.rgb, blockTexel(${PALETTE_ROW.fringe}).rgb, blockFringe) * blockShade;
            ${occlusion} = mix(1.0, blockOcclusion, $terrainRanges.z);
            ${grain} = ${signed("blockColor.a")};
            #endif
            #if defined(TERRAIN_SKY) || !defined(TERRAIN_PAGED)
            // An unbroken slope hides about this share of the sky from itself.
            ${aperture} = 1.0 - ${occlusion} * (1.0 - 0.36 * length(${facing}.xz));
            #endif
        }
        #endif`);
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const chunk = shadingOf(mesh);
        if (!chunk) return;
        const { space, settings } = chunk.terrain;
        const { x, y, z } = space.scale;
        const { surface, palette, colors } = chunk;
        bindPlainColor(effect, chunk);
        if (palette) effect.setTexture("terrainPalette", palette.textures.blocks);
        if (colors) {
            effect.setTexture("terrainColorPage", colors.textures.colors);
            bindPageFrame(effect, "terrainPageFrame", chunk.data, colors.page);
        }
        if (surface) {
            effect.setTexture("terrainNormalPage", surface.textures.normal);
            effect.setTexture("terrainColorPage", surface.textures.color);
            effect.setTexture("terrainGrains", chunk.terrain.atlas._textures?.grains ?? null);
            effect.setTexture("terrainSkyPage", surface.textures.sky);
            bindPageFrame(effect, "terrainPageFrame", chunk.data, surface.page);
        }
        bindPlace(effect, chunk);
        effect.setFloat3("terrainScale", x, y, z);
        effect.setMatrix("terrainRotation", space.rotation);

        // A long lens brings the ground nearer, and an orthographic one holds it all at one distance.
        const lens = mesh.getScene().getProjectionMatrix().m;
        const zoom = (2 * ORDINARY_LENS) / Math.abs(lens[5]);
        const perRange = 1 / Math.max(settings.nearRange, 1e-6);
        const isOrthographic = lens[11] === 0;
        effect.setFloat4(
            "terrainRanges",
            isOrthographic ? 0 : Math.min(zoom, 1) * perRange,
            isOrthographic ? zoom * perRange : 0,
            settings.ambientOcclusion,
            chunk.data.cells ?? 0,
        );
    }
}
