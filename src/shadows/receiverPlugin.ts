import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import type { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { TerrainError } from "../core/terrainError.js";
import { TextureGuard } from "../material/limits/textureGuard.js";
import { enablePlugin, removePlugin } from "../babylon/materials.js";
import { generatorFor, RECEIVER_DEFINES, setReceiverDefines } from "../material/shadowReceiver.js";
import { SUN_LIGHT_SAMPLERS, SUN_LIGHT_UNIFORMS, sunLightCode } from "../material/sunLight.js";

export const RECEIVER_PLUGIN = "TerrainShadowReceiver";
/** The materials whose shaders have the light loop that the plugin edits. */
export const LIT_MATERIALS = ["StandardMaterial", "PBRMaterial", "PBRMetallicRoughnessMaterial", "PBRSpecularGlossinessMaterial"];

/** Gives a Standard or PBR material the exponential cascades and the terrain's static shadow, in place of Babylon's own filter. */
class ReceiverPlugin extends MaterialPluginBase {
    public constructor(
        material: Material,
        public readonly guard: TextureGuard,
        private readonly _onDisposed: () => void,
    ) {
        super(material, RECEIVER_PLUGIN, 900, Object.fromEntries(RECEIVER_DEFINES.map((name) => [name, false])));
        this.doNotSerialize = true;
        this.registerForExtraEvents = true;
        enablePlugin(this);
        this.markAllDefinesAsDirty();
    }

    public override getClassName(): string {
        return RECEIVER_PLUGIN;
    }

    /** Babylon calls this when the material is disposed. */
    public override dispose(): void {
        this.guard.dispose();
        this._onDisposed();
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
        setReceiverDefines(defines, mesh, generatorFor(mesh)?._staticShadowOver(mesh)?.kind);
        this.guard.fitter?.attach(defines);
    }

    public override getSamplers(samplers: string[]): void {
        samplers.push(...SUN_LIGHT_SAMPLERS);
    }

    public override getUniforms(): { externalUniforms: string[] } {
        return { externalUniforms: SUN_LIGHT_UNIFORMS };
    }

    /** Unlike the ordinary bind, this one runs for every mesh, and for frozen materials. */
    public override hardBindForSubMesh(_buffer: UniformBuffer, _scene: Scene, _engine: AbstractEngine, subMesh: SubMesh): void {
        const mesh = subMesh.getRenderingMesh();
        const generator = generatorFor(mesh);
        generator?._bindLookup(subMesh.effect!, generator._staticShadowOver(mesh));
    }

    public override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> | null {
        if (shaderType !== "fragment") return null;
        const isWgsl = language === ShaderLanguage.WGSL;
        const { uniforms, functions } = sunLightCode(isWgsl);
        const lookup = `terrainSunLightAt(${isWgsl ? "fragmentInputs." : ""}vPositionW, normalW, 1.0)`;
        return {
            CUSTOM_FRAGMENT_DEFINITIONS: uniforms + functions,
            "!(CUSTOM_LIGHT(\\d+)_COLOR[\\s\\S]*?)aggShadow\\+=shadow;": `$1\n#ifdef TERRAIN_SUN$2\nshadow*=${lookup};\n#endif\naggShadow += shadow;`,
        };
    }
}

/** Puts the plugin on the material of every mesh that receives shadows, and takes it off again. */
export class ReceiverPlugins {
    private readonly _added = new Map<Material, ReceiverPlugin>();

    /** `onNotice` is told when a material has no room for all its textures. */
    public constructor(private readonly _onNotice: (notice: TerrainError) => void) {}

    /** Once a frame. */
    public update(scene: Scene): void {
        const { meshes } = scene;
        for (let index = 0; index < meshes.length; index++) {
            const mesh = meshes[index];
            if (mesh.receiveShadows && mesh.subMeshes?.length) this._visit(mesh.material ?? scene.defaultMaterial);
        }
    }

    public dispose(): void {
        for (const [material, plugin] of this._added) {
            plugin.guard.dispose();
            removePlugin(material, plugin);
        }
        this._added.clear();
    }

    private _visit(material: Material | null): void {
        const parts = (material as MultiMaterial | null)?.subMaterials;
        for (let index = 0; parts && index < parts.length; index++) this._visit(parts[index]);
        if (!material || !LIT_MATERIALS.includes(material.getClassName()) || material.pluginManager?.getPlugin(RECEIVER_PLUGIN))
            return;
        const guard = new TextureGuard(material, this._onNotice);
        this._added.set(material, new ReceiverPlugin(material, guard, () => this._added.delete(material)));
    }
}
