import { serveGenerator, type HeightFunction } from "./serveGenerator.js";
import { forbidRandom } from "./userFunctions.js";

forbidRandom();
// The user's function, if there is one, is written in front of this script.
serveGenerator((globalThis as { terrainGenerator?: HeightFunction }).terrainGenerator);
