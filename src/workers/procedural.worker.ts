import { serveGenerator, type HeightFunction } from "./serveGenerator.js";

// The user's function, if there is one, is written in front of this script.
serveGenerator((globalThis as { terrainGenerator?: HeightFunction }).terrainGenerator);
