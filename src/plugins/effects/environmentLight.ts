// Lets a StandardMaterial stand in a scene that is lit for PBR: by an environment texture and a sun, with no hemispheric light.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { enablePlugin } from "../../babylon/materials.js";
import { toLanguage } from "../../babylon/shaderDialect.js";
import { setDefine } from "../../material/shadowReceiver.js";
import { toGamma } from "./effectCode.js";
import { HAS_HEMISPHERIC_LIGHT } from "./lightHooks.js";
import { declareParts, uniformsOf, type ShaderPart } from "./shaderPart.js";

const NAME = "TerrainEnvironmentLight";
const PRIORITY = 210;

/** The rows of `terrainIrradiance` hold the light on an upright face, and the terms in the normal's y and in its square. */
const IRRADIANCE: ShaderPart = {
    name: "TERRAIN_IRRADIANCE",
    uniforms: { terrainIrradiance: 3 },
    functions: `
        vec3 terrainIrradianceAt(float upwards) {
            return $terrainIrradiance[0].xyz + upwards * ($terrainIrradiance[1].xyz + upwards * $terrainIrradiance[2].xyz);
        }`,
};

/** The lights are summed as a PBR material sums them. A terrain's sky brings a light of its own for the shade. */
const AFTER_LIGHTS = `
#if !defined(${IRRADIANCE.name}) || defined(TERRAIN_SKY_LIGHT) || ${HAS_HEMISPHERIC_LIGHT}
#else
diffuseBase = ${toGamma(`diffuseBase * ${1 / Math.PI} + terrainIrradianceAt(normalW.y)`)};
#endif
`;

const rows = new Array<number>(12).fill(0);
const term = new Vector3();

export class EnvironmentLight extends MaterialPluginBase {
    public constructor(material: Material) {
        super(material, NAME, PRIORITY, { [IRRADIANCE.name]: false });
        this.doNotSerialize = true;
        this.registerForExtraEvents = true;
        enablePlugin(this);
    }

    public static IsOn(material: Material): boolean {
        return Boolean(material.pluginManager?.getPlugin(NAME));
    }

    public override getClassName(): string {
        return NAME;
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override prepareDefines(defines: MaterialDefines, scene: Scene): void {
        setDefine(defines, IRRADIANCE.name, Boolean(scene.environmentTexture?.sphericalPolynomial));
    }

    public override getUniforms(): { externalUniforms: string[] } {
        return { externalUniforms: uniformsOf([IRRADIANCE]) };
    }

    /** The light is averaged round the vertical, so it does not depend on how the environment is turned. */
    public override hardBindForSubMesh(_buffer: UniformBuffer, scene: Scene, _engine: AbstractEngine, subMesh: SubMesh): void {
        const environment = scene.environmentTexture;
        if (!environment?.sphericalPolynomial) return;
        const { xx, yy, zz, y } = environment.sphericalPolynomial;
        const intensity = environment.level * scene.environmentIntensity * scene.iblIntensity;
        Vector3.CenterToRef(xx, zz, term).scaleInPlace(intensity).toArray(rows, 0);
        yy.scaleAndAddToRef(intensity, term.negateInPlace()).toArray(rows, 8);
        y.scaleToRef(intensity, term).toArray(rows, 4);
        subMesh.effect!.setArray4("terrainIrradiance", rows);
    }

    public override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> | null {
        if (shaderType !== "fragment") return null;
        const isWgsl = language === ShaderLanguage.WGSL;
        return {
            CUSTOM_FRAGMENT_DEFINITIONS: declareParts([IRRADIANCE], isWgsl),
            "!(aggShadow=aggShadow/numLights;)": `\n${toLanguage(AFTER_LIGHTS, isWgsl)}$1`,
        };
    }
}
