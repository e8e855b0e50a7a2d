// The graph that fills pages. It is the terrain's own blend, on level ground, written into two textures in place of being lit.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ShaderBlock } from "../babylon/shaderBlock.js";
import type { ShaderWriter } from "../babylon/shaderWriter.js";
import { AtlasMipBlock } from "../material/blocks/atlasMipBlock.js";
import { AtlasWrapBlock } from "../material/blocks/atlasWrapBlock.js";
import { CACHE_HEADROOM } from "../material/blocks/cacheReads.js";
import { declareMapShare } from "../material/blocks/mapShare.js";
import { addInput, addOutput, PortType, valueOf } from "../material/blocks/ports.js";
import { SoilBlendBlock } from "../material/blocks/soilBlendBlock.js";
import { SoilPageBlock } from "../material/blocks/soilPageBlock.js";
import { bindPageFrame, bindPlace, shadingOf } from "../material/chunkShading.js";
import { attribute, createEmptyGraph, wire } from "../material/wiring.js";

/** Takes the place of a `TerrainSurfaceBlock`, for a level quad that fills the viewport. */
class LevelGroundBlock extends ShaderBlock {
    public readonly corner = addInput(this, "corner", PortType.Vector4);
    public readonly position = addOutput(this, "position", PortType.Vector3);
    public readonly place = addOutput(this, "place", PortType.Vector3);
    public readonly anchor = addOutput(this, "anchor", PortType.Vector3);
    public readonly facing = addOutput(this, "facing", PortType.Vector3);
    /** Only with a colour map, since the blend does not depend on it otherwise. */
    public readonly farColor = addOutput(this, "farColor", PortType.Color3);

    /** A page is filtered again when it is read, so it is filled from a sharper mip. */
    public override prepareDefines(defines: NodeMaterialDefines, _material: NodeMaterial, mesh?: AbstractMesh): void {
        defines.setValue("ATLAS_SHARPER", true, true);
        defines.setValue("TERRAIN_COLOR_MAP", shadingOf(mesh)!.terrain.soils.hasColorMap, true);
    }

    protected override _write(shader: ShaderWriter): void {
        shader.uniforms({ terrainSpan: "vec3", terrainOrigin: "vec3", terrainAnchor: "vec3" });
        const position = shader.output(this.position, `0.5 + 0.5 * ${valueOf(this.corner)}.xzy`);
        shader.output(this.place, `${position} * $terrainSpan + $terrainOrigin`);
        shader.output(this.anchor, "$terrainAnchor");
        shader.output(this.facing, "vec3(0.0, 1.0, 0.0)");
        const farColor = shader.output(this.farColor, "vec3(0.5)");
        shader.uniforms({ terrainPageFrame: "vec4" });
        shader.textures("defined(TERRAIN_COLOR_MAP)", "terrainColorPage");
        declareMapShare(shader);
        shader.code(`#ifdef TERRAIN_COLOR_MAP
        ${farColor} = texture(terrainColorPage, ${position}.xz * $terrainPageFrame.xy + $terrainPageFrame.zw).rgb;
        #endif`);
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const chunk = shadingOf(mesh)!;
        bindPlace(effect, chunk);
        if (!chunk.surface) return;
        effect.setTexture("terrainColorPage", chunk.surface.textures.color);
        bindPageFrame(effect, "terrainPageFrame", chunk.data, chunk.surface.page);
    }
}

/** Writes a blend's results as `cacheRead` expects them. */
class PageOutputBlock extends ShaderBlock {
    public readonly albedo = addInput(this, "albedo", PortType.Color3);

    /** This makes Babylon count the block as the graph's fragment output. */
    public override get isFinalMerger(): boolean {
        return true;
    }

    /** In a scene with a prepass, Babylon would give the shader that pass's outputs in place of these. */
    public override prepareDefines(defines: NodeMaterialDefines): void {
        defines.setValue("PREPASS", false, true);
    }

    protected override _write(shader: ShaderWriter): void {
        if (!shader.isWgsl) shader.functions("pageOutput", "layout(location = 1) out vec4 pageSecond;");
        shader.code(`
            vec2 pageLean = (blendLean.xz * ${127 / CACHE_HEADROOM} + 128.0) / 255.0;
            ${shader.isWgsl ? "fragmentOutputs.fragData0" : "gl_FragColor"} = vec4(${valueOf(this.albedo)} / ${CACHE_HEADROOM}, pageLean.x);
            ${shader.isWgsl ? "fragmentOutputs.fragData1" : "pageSecond"} = vec4(pageLean.y, blendLean.w, 0.0, 1.0);`);
    }
}

/** The graph, not yet built, and kept out of the scene's list. */
export function createFillGraph(scene: Scene): NodeMaterial {
    const graph = createEmptyGraph("near cache fill", scene);
    scene.removeMaterial(graph);
    const corner = attribute("position", PortType.Vector4);
    graph.addOutputNode(wire(new VertexOutputBlock("Vertex output"), { vector: corner }));
    const { position, place, anchor, facing, farColor } = wire(new LevelGroundBlock("Level ground"), { corner });
    const { ids, weights, tint } = wire(new SoilPageBlock(), { position });
    const mip = wire(new AtlasMipBlock(), { wrap: new AtlasWrapBlock().wrap });
    // A page's texels are square, so the cheapest method gives the same result as the others.
    mip.method = "computed";
    const { albedo } = wire(new SoilBlendBlock(), { sampler: mip.sampler, place, facing, ids, weights, tint, anchor, farColor });
    graph.addOutputNode(wire(new PageOutputBlock("Page output"), { albedo }));
    return graph;
}
