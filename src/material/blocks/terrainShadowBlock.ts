import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { generatorFor, setReceiverDefines } from "../shadowReceiver.js";
import { SUN_LIGHT_SAMPLERS, SUN_LIGHT_UNIFORMS, sunLightCode } from "../sunLight.js";
import { shadingOf } from "../chunkShading.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import { addInput, addOutput, PortType, valueOf } from "./ports.js";
import { ShaderBlock } from "../../babylon/shaderBlock.js";

/** The cosine, beyond the cone's edge, over which the sun fades. */
const CONE_SOFTNESS = "0.22";

/**
 * How much sun reaches a point: the cascades near the camera, crossfading into the static shadows. Feed it to a terrain light
 * block.
 */
export class TerrainShadowBlock extends ShaderBlock {
    public readonly worldPosition = addInput(this, "worldPosition", PortType.Vector4);
    /** The cone of open sky, with its axis in the world. It softly hides the sun wherever no static shadow has been baked. */
    public readonly skyDirection = addInput(this, "skyDirection", PortType.Vector3, true);
    public readonly aperture = addInput(this, "aperture", PortType.Float, true);
    public readonly sunLight = addOutput(this, "sunLight", PortType.Float);

    /**
     * @param name The block's name in the graph.
     */
    public constructor(name = "Sun shadow") {
        super(name);
    }

    public override getClassName(): string {
        return "TerrainShadowBlock";
    }

    /** @internal Replaces the shadow defines that the light block has set. That block calls it, so that it runs second. */
    public overruleDefines(defines: NodeMaterialDefines, mesh: AbstractMesh): void {
        const shadows = shadingOf(mesh)?.terrain.shadows;
        setReceiverDefines(
            defines,
            mesh,
            shadingOf(mesh) ? shadows?.bakedKind : generatorFor(mesh)?._staticShadowOver(mesh)?.kind,
        );
    }

    protected override _write(shader: ShaderWriter): void {
        const { uniforms, functions } = sunLightCode(shader.isWgsl);
        shader.declared(SUN_LIGHT_UNIFORMS, SUN_LIGHT_SAMPLERS, uniforms, functions);
        shader.uniforms({ terrainToSun: "vec4" });
        const towardsSun = `dot(${valueOf(this.skyDirection, "vec3(0.0)")}, $terrainToSun.xyz) - ${valueOf(this.aperture)}`;
        const cone = `smoothstep(-${CONE_SOFTNESS}, 0.0, ${towardsSun})`;
        const light = shader.output(this.sunLight, "1.0");
        shader.code(
            `#ifdef TERRAIN_SUN\n${light} = terrainSunLightAt(${valueOf(this.worldPosition)}.xyz, ${valueOf(this.skyDirection, "vec3(0.0, 1.0, 0.0)")}, $terrainToSun.w, ${cone});\n#endif`,
        );
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const generator = generatorFor(mesh);
        if (!generator) return;
        const chunk = shadingOf(mesh);
        const { x, y, z } = generator._direction;
        effect.setFloat4("terrainToSun", -x, -y, -z, chunk ? 1 : 0);
        if (!chunk) return generator._bindLookup(effect, generator._staticShadowOver(mesh));
        generator._bindLookup(effect, chunk.terrain.shadows?.staticShadow, chunk.data.error * chunk.terrain.space.scale.y);
    }
}
