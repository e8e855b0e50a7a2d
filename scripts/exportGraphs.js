// Writes nodeMaterials/*.json from the built library.
import { mkdirSync, writeFileSync } from "node:fs";
import { createAtlasGraph } from "../dist/material/atlasGraph.js";
import { createTerrainGraph } from "../dist/material/terrainGraph.js";
import { buildAsync } from "../dist/material/wiring.js";
import { serializeGraphsAsync } from "./graphs.js";

mkdirSync("nodeMaterials", { recursive: true });
for (const [name, text] of Object.entries(await serializeGraphsAsync({ createTerrainGraph, createAtlasGraph, buildAsync })))
    writeFileSync(`nodeMaterials/${name}`, text);
