// An impostor is lit by a material of the model's own kind and settings, so that the two look alike in any light.
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import type { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { markAsHelper } from "../../../scene/userNodes.js";
import { EnvironmentLight } from "../../effects/environmentLight.js";
import type { Model } from "../model.js";
import { materialsOf } from "../modelShape.js";

export type MaterialClass = typeof StandardMaterial | typeof PBRMaterial;

/** Parts whose materials differ are baked so that they match in this much light. */
const EXPECTED_LIGHT = 0.7;
const FOLLOWED = [
    "ambientColor",
    "emissiveColor",
    "disableLighting",
    "maxSimultaneousLights",
    "fogEnabled",
    "useLogarithmicDepth",
];
const FOLLOWED_STANDARD = [...FOLLOWED, "specularColor", "specularPower", "linkEmissiveWithDiffuse", "useEmissiveAsIllumination"];
const FOLLOWED_PBR = [
    ...FOLLOWED,
    ...["unlit", "directIntensity", "emissiveIntensity", "specularIntensity", "metallicF0Factor", "reflectionTexture"],
    ...["usePhysicalLightFalloff", "useGLTFLightFalloff"],
];

function isStandard(material: Material): material is StandardMaterial {
    return material.getClassName() === "StandardMaterial";
}

export async function loadMaterialClassAsync(model: Model): Promise<MaterialClass> {
    if (isStandard(materialsOf(model)[0]))
        return (await import("@babylonjs/core/Materials/standardMaterial.js")).StandardMaterial;
    return (await import("@babylonjs/core/Materials/PBR/pbrMaterial.js")).PBRMaterial;
}

export function expectedLightOn(material: Material): number {
    return isStandard(material) && material.disableLighting ? 0 : EXPECTED_LIGHT;
}

/** The material of a model's impostors. It follows the material that has the most triangles. */
export class ImpostorMaterial {
    public readonly material: StandardMaterial | PBRMaterial;
    private readonly _sources: Material[];
    private readonly _followed: string[];
    /** The share of the environment's light that a PBR model's occlusion lets through. */
    private _openness = 1;

    public constructor(model: Model, Class: MaterialClass, scene: Scene) {
        this._sources = materialsOf(model);
        const [main] = this._sources as StandardMaterial[];
        const material = new Class(`${main.name} impostor`, scene);
        this.material = material;
        markAsHelper(material);
        material.backFaceCulling = false;
        let followed = isStandard(material) ? FOLLOWED_STANDARD : FOLLOWED_PBR;
        // A colour that scales a texture says little about the model as a whole.
        if (main.emissiveTexture) followed = followed.filter((name) => name !== "emissiveColor");
        if (main.specularTexture) followed = followed.filter((name) => name !== "specularColor");
        this._followed = followed.filter((name) => name in main);
        if (isStandard(material)) {
            material.specularColor = Color3.Black();
            if (main.disableLighting) material.emissiveColor = Color3.White();
            if (EnvironmentLight.IsOn(main)) new EnvironmentLight(material);
        } else {
            Object.assign(material, { metallic: 0, roughness: 1, forceIrradianceInFragment: true });
        }
        this.follow();
    }

    public get isPbr(): boolean {
        return !isStandard(this.material);
    }

    /** What the baked colour is multiplied by, in gamma space. */
    public get color(): Color3 {
        return isStandard(this.material) ? this.material.diffuseColor : Color3.White();
    }

    /** The colour that a white texel has in the expected light. No channel is 0. */
    public get tone(): Color3 {
        const tone = this.color.scale(expectedLightOn(this.material));
        if (isStandard(this.material)) tone.addInPlace(this.material.emissiveColor);
        return tone.clampToRef(1e-3, Infinity, tone);
    }

    /** Takes a PBR model's mean metalness, roughness and ambient occlusion. */
    public setSurface([metallic, roughness, openness]: number[]): void {
        Object.assign(this.material, { metallic, roughness });
        this._openness = openness;
        this.follow();
    }

    /** Once a frame. */
    public follow(): void {
        const { material, _followed: names, _sources: sources } = this;
        const from = sources[0] as unknown as Record<string, unknown>;
        const to = material as unknown as Record<string, unknown>;
        for (let index = 0; index < names.length; index++) {
            const name = names[index];
            if (to[name] !== from[name]) to[name] = from[name];
        }
        if (!isStandard(material)) {
            material.environmentIntensity = this._openness * ((sources[0] as PBRMaterial).environmentIntensity ?? 1);
            return;
        }
        // The baked colour can only darken this one, so it is the brightest of the parts'.
        const color = material.diffuseColor.set(0, 0, 0);
        for (let index = 0; index < sources.length; index++) {
            const { r, g, b } = (sources[index] as StandardMaterial).diffuseColor ?? Color3.White();
            color.set(Math.max(color.r, r), Math.max(color.g, g), Math.max(color.b, b));
        }
    }

    /** Textures are shared with the model, and stay. */
    public dispose(): void {
        this.material.dispose();
    }
}
