// Turns the graphs that the library builds in code into the files of nodeMaterials/.
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Scene } from "@babylonjs/core/scene.js";

/** Pixels in the Node Material Editor. */
const COLUMN_WIDTH = 320;
const HEADER_HEIGHT = 190;
const PORT_HEIGHT = 26;

/** Resolves to the text of each file, by name. The library's functions are passed in, so that the tests can give those of src/. */
export async function serializeGraphsAsync({ createTerrainGraph, createAtlasGraph, buildAsync }) {
    const scene = new Scene(new NullEngine());
    const graphs = [
        createTerrainGraph("terrain", "lambert", scene),
        createTerrainGraph("terrainPbr", "pbr", scene),
        createAtlasGraph("atlas", scene),
    ];
    const files = {};
    for (const graph of graphs) {
        // The first build lets blocks add the inputs that they lack.
        await buildAsync(graph);
        files[`${graph.name}.json`] = `${JSON.stringify(tidied(graph.serialize()), null, 1)}\n`;
    }
    scene.getEngine().dispose();
    return files;
}

/** Leaves out the material's own state, so that a parsed graph follows its scene; and numbers the blocks from 1. */
function tidied({ name, customType, mode, alphaMode, outputNodes, blocks }) {
    const ids = new Map(blocks.map(({ id }, index) => [id, index + 1]));
    for (const block of blocks) {
        block.id = ids.get(block.id);
        for (const input of block.inputs) input.targetBlockId &&= ids.get(input.targetBlockId);
    }
    const editorData = { locations: laidOut(blocks), x: 0, y: 0, zoom: 0.3 };
    return { name, customType, mode, alphaMode, outputNodes: outputNodes.map((id) => ids.get(id)), editorData, blocks };
}

/** Each block stands one column to the left of the leftmost block that it feeds. */
function laidOut(blocks) {
    const stepsToOutput = (block) => {
        const fed = blocks.filter(({ inputs }) => inputs.some(({ targetBlockId }) => targetBlockId === block.id));
        return Math.max(-1, ...fed.map(stepsToOutput)) + 1;
    };
    const steps = blocks.map(stepsToOutput);
    const bottoms = [];
    return blocks.map(({ id, inputs, outputs }, index) => {
        const column = Math.max(...steps) - steps[index];
        const y = bottoms[column] ?? 0;
        bottoms[column] = y + HEADER_HEIGHT + PORT_HEIGHT * Math.max(inputs.length, outputs.length);
        return { blockId: id, x: column * COLUMN_WIDTH, y };
    });
}
