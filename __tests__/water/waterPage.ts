// Runs in Chromium.
import { WaterPlugin } from "../../src/plugins/water/waterPlugin.js";

export { lake, river } from "./bodies.js";

export const waterPluginOf = (terrain) => terrain.use(WaterPlugin);
