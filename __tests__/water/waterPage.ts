// Runs in Chromium.
export { bodiesOf, lake, river } from "./bodies.js";
