// The main entry point: the base, and every plugin that comes with it.
import { RegisterTerrainBlocks } from "./material/blocks/register.js";

export * from "./pure.js";
export * from "./plugins/editing/index.js";
export * from "./plugins/features/index.js";
export * from "./plugins/grass/index.js";
export * from "./plugins/maps/index.js";
export * from "./plugins/models/index.js";
export * from "./plugins/nature/index.js";
export * from "./plugins/occlusion/index.js";
export * from "./plugins/physics/index.js";
export * from "./plugins/saving/index.js";
export * from "./plugins/scatter/index.js";
export * from "./plugins/sky/index.js";
export * from "./plugins/water/index.js";
export * from "./plugins/weather/index.js";

RegisterTerrainBlocks();
