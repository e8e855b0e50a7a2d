// The entry point "babylon-terrain-system/worker", for a worker file of the user's own.
export { serveGenerator as ServeHeights, type HeightFunction, type SampleContext } from "./workers/serveGenerator.js";
export { serveBlocks as ServeBlocks, type BlockFunction } from "./workers/serveBlocks.js";
