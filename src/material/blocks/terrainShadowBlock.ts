import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { generatorFor, setReceiverDefines } from "../shadowReceiver.js";
import { SUN_LIGHT_SAMPLERS, SUN_LIGHT_UNIFORMS, sunLightCode } from "../sunLight.js";
import { isShadedNear, shadingOf, type ChunkShading } from "../chunkShading.js";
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
        const chunk = shadingOf(mesh);
        defines.setValue("TERRAIN_IS_GROUND", chunk !== undefined, true);
        if (!chunk) return setReceiverDefines(defines, mesh, generatorFor(mesh)?._staticShadowOver(mesh)?.kind);
        // The short lookup is compiled on first need, and meanwhile the chunk is drawn with the shader that it had. So it starts
        // with the full lookup, which is right everywhere and was compiled at loading.
        const { isFrozen, allowShaderHotSwapping } = mesh.material!;
        const canSwitch = Boolean(mesh.subMeshes[0].effect) && allowShaderHotSwapping && !isFrozen;
        setReceiverDefines(defines, mesh, chunk.terrain.shadows?.bakedKind, canSwitch && suitsShortLookup(chunk, mesh));
    }

    protected override _write(shader: ShaderWriter): void {
        const { uniforms, functions } = sunLightCode(shader.isWgsl);
        shader.declared(SUN_LIGHT_UNIFORMS, SUN_LIGHT_SAMPLERS, uniforms, functions);
        shader.uniforms({ terrainToSun: "vec3" });
        const towardsSun = `dot(${valueOf(this.skyDirection, "vec3(0.0)")}, $terrainToSun) - ${valueOf(this.aperture)}`;
        const cone = `smoothstep(-${CONE_SOFTNESS}, 0.0, ${towardsSun})`;
        const light = shader.output(this.sunLight, "1.0");
        shader.code(
            `#ifdef TERRAIN_SUN\n${light} = terrainSunLightAt(${valueOf(this.worldPosition)}.xyz, ${valueOf(this.skyDirection, "vec3(0.0, 1.0, 0.0)")}, ${cone});\n#endif`,
        );
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const generator = generatorFor(mesh);
        if (!generator) return;
        const chunk = shadingOf(mesh);
        const { x, y, z } = generator._direction;
        effect.setFloat3("terrainToSun", -x, -y, -z);
        if (!chunk) return generator._bindLookup(effect, generator._staticShadowOver(mesh));
        generator._bindLookup(effect, chunk.terrain.shadows?.staticShadow, chunk.data);
        // Babylon can freeze a material without looking at its defines again, and the short lookup would not stay right.
        if (mesh.material!.isFrozen && effect.defines.includes("TERRAIN_TWO_READS")) mesh.material!.markDirty();
    }
}

/** Near chunks never do: the cascades reach most of them, and their shaders take long to compile. */
function suitsShortLookup(chunk: ChunkShading, mesh: AbstractMesh): boolean {
    const staticShadow = chunk.terrain.shadows?.staticShadow;
    // A stand-in, which only has shaders compiled, has no data.
    if (!staticShadow || !chunk.data || isShadedNear(chunk)) return false;
    const { boundingBox } = mesh.getBoundingInfo();
    return generatorFor(mesh)?._cascadesReach(boundingBox) === false && (staticShadow.takesTwoReads?.(chunk.data) ?? true);
}
