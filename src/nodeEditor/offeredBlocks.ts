import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { AtlasMipBlock } from "../material/blocks/atlasMipBlock.js";
import { AtlasWrapBlock } from "../material/blocks/atlasWrapBlock.js";
import { SoilBlendBlock } from "../material/blocks/soilBlendBlock.js";
import { SoilPageBlock } from "../material/blocks/soilPageBlock.js";
import { TerrainDebugBlock } from "../material/blocks/terrainDebugBlock.js";
import { TerrainGrainBlock } from "../material/blocks/terrainGrainBlock.js";
import { TerrainLightBlock } from "../material/blocks/terrainLightBlock.js";
import { TerrainPbrBlock } from "../material/blocks/terrainPbrBlock.js";
import { TerrainShadowBlock } from "../material/blocks/terrainShadowBlock.js";
import { TerrainSurfaceBlock } from "../material/blocks/terrainSurfaceBlock.js";
import type { TerrainSettings } from "../core/terrainSettings.js";

/** An entry of the editor's palette. */
export interface OfferedBlock {
    /** The name of its class without "Block", as the editor labels its own. */
    readonly label: string;
    readonly tooltip: string;
    create(): NodeMaterialBlock;
}

const offer = (label: string, tooltip: string, create: () => NodeMaterialBlock): OfferedBlock => ({ label, tooltip, create });

export function offeredBlocks(settings: Readonly<TerrainSettings>): OfferedBlock[] {
    const createMipBlock = (): AtlasMipBlock => Object.assign(new AtlasMipBlock(), { method: settings.mipMethod });
    return [
        offer("AtlasMip", "Reads a tile of the soil atlas at the right mip level", createMipBlock),
        offer("AtlasWrap", "Repeats texture coordinates inside a tile of the soil atlas", () => new AtlasWrapBlock()),
        offer("SoilBlend", "Blends three soils by their weights and heights", () => new SoilBlendBlock()),
        offer("SoilPage", "Gives the soils that lie on the ground, and their weights", () => new SoilPageBlock()),
        offer("TerrainDebug", "Passes a colour on, or shows the terrain's debug view", () => new TerrainDebugBlock()),
        offer("TerrainGrain", "Adds crags to rock and mottling to plants", () => new TerrainGrainBlock()),
        offer("TerrainLight", "Lambert lighting that can dim the sun alone and the sky alone", () => new TerrainLightBlock()),
        offer("TerrainPbr", "PBR lighting that can dim the sun alone and the sky alone, with fog", () => new TerrainPbrBlock()),
        offer("TerrainShadow", "Gives the share of the sun that reaches a point", () => new TerrainShadowBlock()),
        offer("TerrainSurface", "Gives the ground's normal, far colour and occlusion", () => new TerrainSurfaceBlock()),
    ];
}
