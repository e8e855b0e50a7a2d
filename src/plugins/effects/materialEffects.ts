import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { addPlugin, enablePlugin } from "../../babylon/materials.js";
import { toLanguage } from "../../babylon/shaderDialect.js";
import { TextureGuard } from "../../material/limits/textureGuard.js";
import { RECEIVER_PLUGIN } from "../../shadows/receiverPlugin.js";
import { ActiveEffects } from "./activeEffects.js";
import { AFTER_LIGHTING, ANY_EFFECT, BEFORE_LIGHTING, toGamma, toLinear, under, type EffectCode } from "./effectCode.js";
import { ADD_AMBIENT, FINISH_PBR, tintLight } from "./lightHooks.js";

const NAME = "TerrainSurfaceEffects";
/** After the plugins that give a mesh its colour and normal. */
const PRIORITY = 950;

/** A Standard material's albedo is the product of two colours. Only one of them can change, since the other is clamped. */
const standardStages = (place: string, eye: string): string[] => [
    under(BEFORE_LIGHTING, "diffuseColor = max(diffuseColor, vec3(0.002));") +
        `terrainBeforeLighting(${place}, ${eye}, baseColor.rgb * diffuseColor, normalW, 1.0);` +
        under(BEFORE_LIGHTING, "baseColor = vec4(terrainSurfaceAlbedo() / diffuseColor, baseColor.a);\nnormalW = surfaceNormal;"),
    `color = vec4(${toGamma(`terrainAfterLighting(${toLinear("color.rgb")})`)}, color.a);`,
];

const pbrStages = (place: string, eye: string): string[] => [
    `terrainBeforeLighting(${place}, ${eye}, ${toGamma("surfaceAlbedo")}, normalW, 1.0);` +
        under(BEFORE_LIGHTING, `surfaceAlbedo = ${toLinear("terrainSurfaceAlbedo()")};\nnormalW = surfaceNormal;`),
    `${FINISH_PBR}finalColor = vec4(terrainAfterLighting(finalColor.rgb), finalColor.a);`,
];

/** Where each light's shadow is complete. The plugin that receives our shadows may have put spaces into that statement. */
const LIGHT_LOOP = "!(CUSTOM_LIGHT(\\d+)_COLOR[\\s\\S]*?)(aggShadow ?\\+= ?shadow;)";
const SCALE_SKY = under(BEFORE_LIGHTING, under("HEMILIGHT$2", "shadow *= surfaceSky;"));
const AFTER_LIGHT_LOOP = "!(aggShadow=aggShadow/numLights;)";
/** Where a PBR shader reads its roughness. */
const ROUGHNESS = "!(float microSurface=|var microSurface: f32=)(?=reflectivityOut)";

/** Runs the surface effects in one Standard or PBR material. */
export class MaterialEffects extends MaterialPluginBase {
    private readonly _isStandard: boolean;
    private _guard: TextureGuard | undefined;

    public constructor(
        private readonly _owner: Material,
        private readonly _code: EffectCode,
        private readonly _active: ActiveEffects,
        private readonly _onDisposed: () => void,
    ) {
        // Babylon asks for the code as soon as the plugin is added, so it is added only once the fields are set.
        super(_owner, NAME, PRIORITY, Object.fromEntries(ActiveEffects.DefinesOf(_code).map((name) => [name, false])), false);
        this._isStandard = _owner.getClassName() === "StandardMaterial";
        this.doNotSerialize = true;
        this.registerForExtraEvents = true;
        addPlugin(_owner, this);
        enablePlugin(this);
    }

    public override getClassName(): string {
        return NAME;
    }

    /** Babylon calls this when the material is disposed. */
    public override dispose(): void {
        this.removeGuard();
        this._onDisposed();
    }

    public removeGuard(): void {
        this._guard?.dispose();
        this._guard = undefined;
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
        this._active.setDefines(defines, mesh, this._code);
        // An effect's texture may be one too many. A material that receives the terrain's shadows has a guard already.
        if (this._code.textures.length === 0 || this._owner.pluginManager!.getPlugin(RECEIVER_PLUGIN)) return this.removeGuard();
        this._guard ??= new TextureGuard(this._owner, (notice) => this._active.report(notice));
        this._guard.fitter?.attach(defines);
    }

    public override getSamplers(samplers: string[]): void {
        samplers.push(...this._code.textures);
    }

    public override getUniforms(): { externalUniforms: string[] } {
        return { externalUniforms: this._code.uniforms };
    }

    /** Unlike the ordinary bind, this one runs for every mesh, and for frozen materials. */
    public override hardBindForSubMesh(_buffer: UniformBuffer, _scene: Scene, _engine: AbstractEngine, subMesh: SubMesh): void {
        this._active.bind(subMesh.effect!, subMesh.getMesh(), this._code);
    }

    public override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> | null {
        if (shaderType !== "fragment") return null;
        const isWgsl = language === ShaderLanguage.WGSL;
        const stagesOf = this._isStandard ? standardStages : pbrStages;
        const [before, after] = isWgsl
            ? stagesOf("fragmentInputs.vPositionW", "scene.vEyePosition.xyz")
            : stagesOf("vPositionW", "vEyePosition.xyz");
        return {
            CUSTOM_FRAGMENT_DEFINITIONS: this._code.declarations(isWgsl),
            CUSTOM_FRAGMENT_BEFORE_LIGHTS: under(ANY_EFFECT, toLanguage(before, isWgsl)),
            CUSTOM_FRAGMENT_BEFORE_FOG: under(AFTER_LIGHTING, toLanguage(after, isWgsl)),
            [LIGHT_LOOP]: `$1${SCALE_SKY}${tintLight("$2")}$3`,
            [AFTER_LIGHT_LOOP]: `${ADD_AMBIENT}$1`,
            [ROUGHNESS]: `${under(BEFORE_LIGHTING, "reflectivityOut.roughness *= surfaceRoughness;")}$1`,
        };
    }
}
