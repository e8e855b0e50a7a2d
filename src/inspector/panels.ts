// What each plugin adds to the Inspector. Tools are shown in the order of these names.
export { editingPanel } from "../plugins/editing/inspector/panel.js";
export { mapsPanel } from "../plugins/maps/inspector.js";
export { physicsPanel } from "../plugins/physics/inspector.js";
export { savingPanel } from "../plugins/saving/inspector/panel.js";
export { scatterPanel } from "../plugins/scatter/inspector.js";
export { weatherPanel } from "../plugins/weather/inspector.js";
export { waterPanel } from "../plugins/water/inspector.js";
