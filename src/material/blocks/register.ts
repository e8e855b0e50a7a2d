import { addEditorList, registerBlock } from "../../babylon/blockRegistry.js";
import { MIP_METHODS } from "../../core/terrainSettings.js";
import { AtlasMipBlock } from "./atlasMipBlock.js";
import { AtlasWrapBlock } from "./atlasWrapBlock.js";
import { SoilBlendBlock } from "./soilBlendBlock.js";
import { SoilPageBlock } from "./soilPageBlock.js";
import { TerrainDebugBlock } from "./terrainDebugBlock.js";
import { TerrainGrainBlock } from "./terrainGrainBlock.js";
import { TerrainLightBlock } from "./terrainLightBlock.js";
import { TerrainPbrBlock } from "./terrainPbrBlock.js";
import { TerrainShadowBlock } from "./terrainShadowBlock.js";
import { TerrainSurfaceBlock } from "./terrainSurfaceBlock.js";

const BLOCKS = [
    AtlasMipBlock,
    AtlasWrapBlock,
    SoilBlendBlock,
    SoilPageBlock,
    TerrainDebugBlock,
    TerrainGrainBlock,
    TerrainLightBlock,
    TerrainPbrBlock,
    TerrainShadowBlock,
    TerrainSurfaceBlock,
];

let isRegistered = false;

/** Lets `NodeMaterial.Parse` and the Node Material Editor create the terrain's blocks. Creating a terrain calls it too. */
export function RegisterTerrainBlocks(): void {
    if (isRegistered) return;
    isRegistered = true;
    BLOCKS.forEach(registerBlock);
    addEditorList(AtlasMipBlock, "methodIndex", "Mip method", MIP_METHODS);
}
