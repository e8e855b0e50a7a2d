import { serveBlocks, type BlockFunction } from "./serveBlocks.js";
import { forbidRandom } from "./userFunctions.js";

forbidRandom();
// The user's function, if there is one, is written in front of this script.
serveBlocks((globalThis as { terrainGenerator?: BlockFunction }).terrainGenerator);
