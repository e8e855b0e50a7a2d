// The entry point "babylon-terrain-system/pure": the base alone. Importing it registers nothing.
export type { HeightmapOptions } from "./core/formats/options.js";
export type { ErosionOptions } from "./core/generation/erosion.js";
export type { LandscapeParams } from "./core/generation/landscape.js";
export type { GroundChange, GroundChangeKind } from "./core/groundChange.js";
export type { SoilRule } from "./core/soil/rules.js";
export { TerrainError } from "./core/terrainError.js";
export type { FocusTarget, TerrainFocus } from "./gameplay/foci.js";
export { TerrainPickingInfo } from "./gameplay/groundProxy.js";
export type { Region } from "./gameplay/regionMesh.js";
export { TerrainHit } from "./gameplay/terrainHit.js";
export { AtlasMipBlock } from "./material/blocks/atlasMipBlock.js";
export { AtlasWrapBlock } from "./material/blocks/atlasWrapBlock.js";
export { SoilBlendBlock } from "./material/blocks/soilBlendBlock.js";
export { SoilPageBlock } from "./material/blocks/soilPageBlock.js";
export { TerrainDebugBlock } from "./material/blocks/terrainDebugBlock.js";
export { TerrainGrainBlock } from "./material/blocks/terrainGrainBlock.js";
export { TerrainLightBlock } from "./material/blocks/terrainLightBlock.js";
export { TerrainPbrBlock } from "./material/blocks/terrainPbrBlock.js";
export { TerrainShadowBlock } from "./material/blocks/terrainShadowBlock.js";
export { TerrainSurfaceBlock } from "./material/blocks/terrainSurfaceBlock.js";
export { SoilAtlas } from "./material/soilAtlas.js";
export type { ColorMap, SplatMaps } from "./material/soilMapOptions.js";
export { DEFAULT_SOILS, type Soil } from "./material/soils.js";
export type { RenderPass, TerrainStats } from "./rendering/terrainRenderer.js";
export { TerrainShadowGenerator } from "./shadows/terrainShadowGenerator.js";
export { AsyncHeightSource, type AsyncHeightOptions, type HeightWindow, type ReadHeights } from "./sources/asyncHeightSource.js";
export { HeightmapSource, type HeightmapSourceOptions } from "./sources/heightmapSource.js";
export type { MeshPaintOptions } from "./sources/meshGrounds.js";
export { MeshSource } from "./sources/meshSource.js";
export type { MeshOptions } from "./sources/rawMeshGround.js";
export type { OffsetMap } from "./core/offsets/offsetMap.js";
export type { HeightArray } from "./core/heightGrid.js";
export type { HeightmapInput } from "./sources/readHeightmap.js";
export { ProceduralSource, type ProceduralOptions } from "./sources/proceduralSource.js";
export { VoxelSource, type VoxelOptions } from "./sources/voxelSource.js";
export { DEFAULT_BLOCKS, type BlockType } from "./core/voxel/blockTypes.js";
export type { BlockChange } from "./core/voxel/blockEditor.js";
export type { BlockFunction } from "./workers/serveBlocks.js";
export type { TerrainSource } from "./sources/terrainSource.js";
export { TilesSource } from "./sources/tilesSource.js";
export type {
    AtlasSettings,
    DebugView,
    MipMethod,
    ShadowOptions,
    ShadowSettings,
    TerrainSettings,
} from "./core/terrainSettings.js";
export type { GroundBox, GroundChangedEvent } from "./terrain/groundChangeNotifier.js";
export type { TerrainPreset } from "./terrain/terrainPresets.js";
export type { TerrainOptions } from "./terrain/terrainOptions.js";
export { TerrainSystem } from "./terrain/terrainSystem.js";
export type { HeightFunction, SampleContext } from "./workers/serveGenerator.js";
export { RegisterTerrainBlocks } from "./material/blocks/register.js";
export type { InspectorRow } from "./terrain/inspectorRows.js";
export type { PluginPhase, PluginReading, PluginType, TerrainContext, TerrainPlugin } from "./terrain/plugin.js";
export { RegisterTerrainPlugin, type LazyPluginType } from "./terrain/pluginRegistry.js";
