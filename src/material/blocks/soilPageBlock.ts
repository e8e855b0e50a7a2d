import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { SOIL_GUTTER, SOIL_TEXELS } from "../../core/heightfield/levels.js";
import { PALETTE_ROW } from "../../core/voxel/blockFormat.js";
import { bindPageFrame, isShadedNear, shadingOf } from "../chunkShading.js";
import { float } from "../../babylon/shaderDialect.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import { declareBlockFace } from "./blockFace.js";
import { bindPlainColor, declareNearAttributes } from "./meshVertex.js";
import { addInput, addOutput, PortType, valueOf } from "./ports.js";
import { ShaderBlock } from "../../babylon/shaderBlock.js";

const TEXELS = SOIL_TEXELS + 2 * SOIL_GUTTER;

/** Reads which soils lie here from the chunk's vertices or its soil page, whose layout core/heightfield/soilPage.ts gives. */
export class SoilPageBlock extends ShaderBlock {
    /** The mesh's `position` attribute. */
    public readonly position = addInput(this, "position", PortType.Vector3);
    public readonly ids = addOutput(this, "ids", PortType.Vector3);
    public readonly weights = addOutput(this, "weights", PortType.Vector3);
    public readonly tint = addOutput(this, "tint", PortType.Color3);

    /**
     * @param name The block's name in the graph.
     */
    public constructor(name = "Soil page") {
        super(name);
    }

    public override getClassName(): string {
        return "SoilPageBlock";
    }

    public override prepareDefines(defines: NodeMaterialDefines, _material: NodeMaterial, mesh?: AbstractMesh): void {
        const chunk = shadingOf(mesh);
        const layout = chunk && isShadedNear(chunk) ? chunk.terrain.layout : undefined;
        defines.setValue("TERRAIN_SOIL_PAGE", layout === "paged", true);
        defines.setValue("TERRAIN_SOIL_VERTICES", layout === "mesh", true);
    }

    protected override _write(shader: ShaderWriter): void {
        shader.uniforms({ soilPageFrame: "vec4" });
        shader.textures("defined(TERRAIN_SOIL_PAGE)", "soilPage");
        declareNearAttributes(shader);
        const ids = shader.output(this.ids, "vec3(0.0)");
        const weights = shader.output(this.weights, "vec3(1.0, 0.0, 0.0)");
        const tint = shader.output(this.tint, "vec3(1.0)");
        shader.code(`#ifdef TERRAIN_SOIL_PAGE
        {
            vec2 soilSpot = ${valueOf(this.position)}.xz * $soilPageFrame.xy + $soilPageFrame.zw;
            // With multisampling, a pixel's centre can lie beyond its triangle, and so beyond the page.
            vec2 soilAt = clamp(soilSpot * ${float(TEXELS)} - 0.5, vec2(0.0), vec2(${float(TEXELS - 1.001)}));
            ivec2 soilCell = ivec2(soilAt) * ivec2(2, 1);
            vec2 soilPart = fract(soilAt);
            vec4 soilCorners = vec4(1.0 - soilPart.x, soilPart.x, 1.0 - soilPart.x, soilPart.x) * vec4(vec2(1.0 - soilPart.y), soilPart.yy) / 63.0;
            vec4 soilFirst = texelFetch(soilPage, soilCell, 0) * 63.75 + 0.125;
            vec4 soilSecond = texelFetch(soilPage, soilCell + ivec2(1, 0), 0) * 63.75 + 0.125;
            vec2 soilShares = vec2(dot(floor(soilFirst), soilCorners), dot(floor(soilSecond), soilCorners));
            vec4 soilDigits = vec4(1.0, 4.0, 16.0, 64.0);
            vec2 soilBytes = vec2(dot(floor(4.0 * fract(soilFirst)), soilDigits), dot(floor(4.0 * fract(soilSecond)), soilDigits));
            vec2 soilHigh = floor(soilBytes / 32.0);
            ${ids} = vec3(soilBytes - 32.0 * soilHigh, soilHigh.x + 8.0 * soilHigh.y);
            ${weights} = vec3(soilShares, 1.0 - soilShares.x - soilShares.y);
            vec4 soilTint = texture(soilPage, (soilAt + 0.5 + vec2(${float(2 * TEXELS)}, 0.0)) / vec2(${float(3 * TEXELS)}, ${float(TEXELS)}));
            ${tint} = soilTint.rgb * 1.9922;
            #ifdef TERRAIN_COLOR_MAP
            terrainMapShare = soilTint.a;
            #else
            vec3 soilLeft = max(${weights} - vec3(soilTint.a * max(max(soilShares.x, soilShares.y), ${weights}.z)), vec3(0.0));
            ${weights} = soilLeft / (soilLeft.x + soilLeft.y + soilLeft.z);
            #endif
        }
        #endif
        #ifdef TERRAIN_SOIL_VERTICES
        if ($terrainPlainColor.a == 0.0) {
            ${ids} = terrainSoilsAt.xyz * 255.0;
            ${weights} = vec3(terrainSoilsAt.w, terrainTintAt.w, 1.0 - terrainSoilsAt.w - terrainTintAt.w);
            ${tint} = max(terrainTintAt.rgb, vec3(0.0)) * 1.9922;
        }
        #endif
        #ifdef TERRAIN_BLOCKS
        {
            ${declareBlockFace(shader, valueOf(this.position))}
            vec4 blockSoil = blockTexel(${PALETTE_ROW.soil} + blockPart.y);
            ${ids} = vec3(blockSoil.a, blockTexel(${PALETTE_ROW.soil}).a, 0.0) * 255.0;
            ${weights} = vec3(1.0 - blockFringe, blockFringe, 0.0);
            ${tint} = blockSoil.rgb * 1.9922 * blockShade;
        }
        #endif`);
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const chunk = shadingOf(mesh);
        if (chunk) bindPlainColor(effect, chunk);
        const soil = chunk?.soil;
        if (!soil) return;
        const { page, textures } = soil;
        effect.setTexture("soilPage", textures.soils);
        bindPageFrame(effect, "soilPageFrame", chunk.data, page);
    }
}
