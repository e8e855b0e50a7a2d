import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { bakeSuite } from "./bakeSuite.js";
import { openDriver } from "./driver.js";
import { editSuite } from "./editSuite.js";
import { featureSuite } from "./featureSuite.js";
import { frameSuite } from "./frameSuite.js";
import { loadingSuite } from "./loadingSuite.js";
import { lodSuite, seedsSuite, switchesSuite } from "./lodSuite.js";
import { meshSuite } from "./meshSuite.js";
import { natureSuite } from "./natureSuite.js";
import { offsetSuite } from "./offsetSuite.js";
import { playSuite } from "./playSuite.js";
import { scaleSuite } from "./scaleSuite.js";
import { scatterSuite } from "./scatterSuite.js";
import { shadowSuite } from "./shadowSuite.js";
import { soilSuite } from "./soilSuite.js";
import { surveySuite } from "./surveySuite.js";
import { Table } from "./table.js";
import { tilesSuite } from "./tilesSuite.js";
import { voxelSuite } from "./voxelSuite.js";
import { waterSuite } from "./waterSuite.js";
import { woodsSuite } from "./woodsSuite.js";

const SUITES = {
    frame: frameSuite,
    loading: loadingSuite,
    lod: lodSuite,
    seeds: seedsSuite,
    switches: switchesSuite,
    scale: scaleSuite,
    soil: soilSuite,
    shadow: shadowSuite,
    play: playSuite,
    scatter: scatterSuite,
    nature: natureSuite,
    woods: woodsSuite,
    mesh: meshSuite,
    offsets: offsetSuite,
    tiles: tilesSuite,
    bake: bakeSuite,
    voxel: voxelSuite,
    water: waterSuite,
    edit: editSuite,
    features: featureSuite,
    survey: surveySuite,
};
const USAGE = `npm run bench -- [${Object.keys(SUITES).join("] [")}] [--gpu] [--height 1080] [--data FOLDER]
  --gpu     use the machine's GPU; without it, rendering is in software
  --height  of the canvas, in pixels
  --data    a folder with heightmaps/topology-1024.raw and heightmaps/puget-sound-1025.png, to measure them too;
            survey takes every heightmap that the folder's expected.json lists`;

const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
        gpu: { type: "boolean" },
        height: { type: "string", default: "1080" },
        data: { type: "string" },
        help: { type: "boolean" },
    },
});
if (values.help || positionals.some((name) => !SUITES[name])) {
    console.log(USAGE);
    process.exit(values.help ? 0 : 2);
}

const options = { ...values, height: Number(values.height) };
const driver = await openDriver(options);
const table = new Table();
try {
    for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) await SUITES[name](driver, table, options);
} finally {
    const rendering = values.gpu
        ? "rendered on the GPU"
        : "rendered in software (SwiftShader), so frame times say little about a GPU";
    console.log(
        `Chromium ${driver.version}, ${cpus().length} cores (${cpus()[0].model}), ${options.height}p, ${rendering}.\n\n${table}`,
    );
    await driver.close();
}
