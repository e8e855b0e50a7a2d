import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { DEBUG_VIEWS, type DebugView } from "../../core/terrainSettings.js";
import { shadingOf } from "../chunkShading.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import { addInput, addOutput, PortType, valueOf } from "./ports.js";
import { ShaderBlock } from "../../babylon/shaderBlock.js";

const DEFINES = DEBUG_VIEWS.map((view) => `TERRAIN_DEBUG_${view.toUpperCase()}`);

const PALETTE = `
// Red, yellow, green, cyan, blue and magenta, in turn.
vec3 terrainDebugColor(float index) {
    return 0.1 + 0.8 * clamp(abs(fract(index / 6.0 + vec3(0.0, 0.6667, 0.3333)) * 6.0 - 3.0) - 1.0, vec3(0.0), vec3(1.0));
}`;

/** Passes `color` through, or shows what the terrain's `debugView` asks for. */
export class TerrainDebugBlock extends ShaderBlock {
    public readonly color = addInput(this, "color", PortType.Color3);
    public readonly albedo = addInput(this, "albedo", PortType.Color3, true);
    public readonly worldNormal = addInput(this, "worldNormal", PortType.Vector3, true);
    public readonly level = addInput(this, "level", PortType.Float, true);
    public readonly sunLight = addInput(this, "sunLight", PortType.Float, true);
    public readonly occlusion = addInput(this, "occlusion", PortType.Float, true);
    public readonly output = addOutput(this, "output", PortType.Color3);

    /**
     * @param name The block's name in the graph.
     */
    public constructor(name = "Debug view") {
        super(name);
    }

    public override getClassName(): string {
        return "TerrainDebugBlock";
    }

    public override prepareDefines(defines: NodeMaterialDefines, _material: NodeMaterial, mesh?: AbstractMesh): void {
        const view = shadingOf(mesh)?.terrain.settings.debugView;
        for (let index = 1; index < DEFINES.length; index++) defines.setValue(DEFINES[index], DEBUG_VIEWS[index] === view, true);
    }

    protected override _write(shader: ShaderWriter): void {
        shader.uniforms({ terrainLevels: "vec2" });
        shader.functions("terrainDebugColor", PALETTE);
        const albedo = valueOf(this.albedo, "vec3(0.5)");
        const normal = valueOf(this.worldNormal, "vec3(0.0, 1.0, 0.0)");
        const level = valueOf(this.level, "16.0");
        const views: Record<Exclude<DebugView, "off">, string> = {
            albedo,
            // The pages are baked in false colours for this view.
            soil: albedo,
            lod: `terrainDebugColor($terrainLevels.x) * (0.55 + 0.45 * ${normal}.y)`,
            log: `terrainDebugColor($terrainLevels.y) * (0.55 + 0.45 * ${normal}.y)`,
            mip: `mix(terrainDebugColor(floor(max(${level}, 0.0))), vec3(0.3), step(12.0, ${level}))`,
            normal: `0.5 + 0.5 * ${normal}`,
            shadow: `vec3(${valueOf(this.sunLight, "1.0")})`,
            occlusion: `vec3(${valueOf(this.occlusion, "1.0")})`,
        };
        const output = shader.output(this.output, valueOf(this.color));
        for (const [view, color] of Object.entries(views))
            shader.code(`#ifdef TERRAIN_DEBUG_${view.toUpperCase()}\n${output} = ${color};\n#endif`);
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const { depth = 0, data } = shadingOf(mesh) ?? {};
        // Blocks count their levels from the finest, so that the two views can be compared.
        effect.setFloat2("terrainLevels", data?.cells ? Math.log2(data.span[0] / data.cells) : depth, data?.generationLevel ?? 0);
    }
}
