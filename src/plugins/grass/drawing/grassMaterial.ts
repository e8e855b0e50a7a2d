// Grass is drawn with Babylon's own materials, and so gets the scene's lights, shadows, fog and tone mapping.
import { Material } from "@babylonjs/core/Materials/material.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { DEFAULT_ROUGHNESS } from "../../../material/soils.js";
import type { Lighting } from "../../../material/terrainGraph.js";
import { markAsHelper } from "../../../scene/userNodes.js";
import { bladeLighting } from "./bladeLighting.js";
import { BLADE_SHAPE } from "./bladeShape.js";
import { GrassShaderPlugin } from "./grassShaderPlugin.js";
import type { GrassUniforms } from "./grassUniforms.js";
import { GROUND_SHADE, shadeFragment } from "./groundShade.js";

/** As in the ground's PBR graph. */
const PBR_SETTINGS = { metallic: 0, roughness: DEFAULT_ROUGHNESS, useHorizonOcclusion: false, forceIrradianceInFragment: true };

/** The materials of the blades, and of the shade between them. */
export class GrassMaterials {
    public readonly blades: StandardMaterial | PBRMaterial;
    public readonly shade: StandardMaterial;

    public constructor(
        public readonly lighting: Lighting,
        uniforms: GrassUniforms,
        scene: Scene,
    ) {
        const isPbr = lighting === "pbr";
        this.blades = isPbr
            ? Object.assign(new PBRMaterial("terrain grass", scene), PBR_SETTINGS)
            : Object.assign(new StandardMaterial("terrain grass", scene), { specularColor: Color3.Black() });
        new GrassShaderPlugin(this.blades, uniforms, {
            vertex: BLADE_SHAPE,
            varyings: ["grassAlbedo", "grassSky", "grassLeaf"],
            fragment: (isWgsl) => bladeLighting(isPbr, isWgsl),
        });

        this.shade = new StandardMaterial("terrain grass shade", scene);
        this.shade.disableLighting = true;
        this.shade.transparencyMode = Material.MATERIAL_ALPHABLEND;
        new GrassShaderPlugin(this.shade, uniforms, { vertex: GROUND_SHADE, varyings: ["grassAlbedo"], fragment: shadeFragment });
        for (const material of [this.blades, this.shade]) {
            material.backFaceCulling = false;
            markAsHelper(material);
        }
    }

    /** Copies the settings that the user may have changed on the ground's material. */
    public follow(ground: Material & { maxSimultaneousLights: number }): void {
        const { blades, shade } = this;
        blades.maxSimultaneousLights = ground.maxSimultaneousLights;
        blades.fogEnabled = ground.fogEnabled;
        shade.fogEnabled = ground.fogEnabled;
        // Babylon looks at a material's defines again whenever this is set, even to the same value.
        const isLogarithmic = Boolean(ground.useLogarithmicDepth);
        if (Boolean(blades.useLogarithmicDepth) === isLogarithmic) return;
        blades.useLogarithmicDepth = isLogarithmic;
        shade.useLogarithmicDepth = isLogarithmic;
    }

    public dispose(): void {
        this.blades.dispose();
        this.shade.dispose();
    }
}
