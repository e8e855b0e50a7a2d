import { expect, test } from "@jest/globals";
import { readdirSync, readFileSync } from "node:fs";
import { serializeGraphsAsync } from "../../scripts/graphs.js";
import { createAtlasGraph } from "../../src/material/atlasGraph.js";
import { createTerrainGraph } from "../../src/material/terrainGraph.js";
import { buildAsync } from "../../src/material/wiring.js";
import "../support/nullScene.js";

const FILES = Object.fromEntries(
    readdirSync("nodeMaterials").map((name) => [name, readFileSync(`nodeMaterials/${name}`, "utf8")]),
);

test("the exported graphs are current; if not, run `npm run graphs`", async () => {
    expect(await serializeGraphsAsync({ createTerrainGraph, createAtlasGraph, buildAsync })).toEqual(FILES);
});

test.each(Object.keys(FILES))("%s has no dangling block, on which the editor would crash", (name) => {
    const { blocks, outputNodes } = JSON.parse(FILES[name]);
    const used = new Set([...outputNodes, ...blocks.flatMap(({ inputs }) => inputs.map(({ targetBlockId }) => targetBlockId))]);
    expect(blocks.filter(({ id }) => !used.has(id))).toEqual([]);
});
