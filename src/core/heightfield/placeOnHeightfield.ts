// A worker asks the same `HeightfieldSurface` that the queries use, so that objects and queries cannot disagree.
import { generateWindow, type Generator } from "./generate.js";
import type { HeightField } from "./heightField.js";
import { ALL_READERS } from "../soil/layerReaders.js";
import { HeightfieldSurface } from "./heightfieldSurface.js";
import type { Lattice, SampleWindow, Samples } from "./lattice.js";
import { Box } from "../box.js";
import { windowRound, type PlacementJob } from "./placementJobs.js";
import { withOverlay } from "./stack/composeJobs.js";
import { placeObjects } from "../scatter/placeObjects.js";

/** About how many samples one candidate reads, without and with a question about soil. */
const SAMPLES_READ = { plain: 8, soil: 40 };

export function placeOnHeightfield(job: PlacementJob, generator?: Generator): Float32Array {
    const { request, part, lattice, copy, plan, cellsPerTexel } = job;
    const readWindow = copy
        ? cutFrom(copy.window, withOverlay(copy.samples, { ...job, window: copy.window }))
        : generated(job, generator!);
    const surface = new HeightfieldSurface(fieldOver(lattice, readWindow));
    surface.setSoilPlan(plan, ALL_READERS, cellsPerTexel);
    return placeObjects(request, surface, part);
}

type ReadWindow = (samples: SampleWindow) => Samples;

/** Dense objects share samples, which are then generated once. Sparse ones get only their own. */
function generated(job: PlacementJob, generator: Generator): ReadWindow {
    const { request, part, lattice, cellsPerTexel, edits, layers } = job;
    const finished = (heights: Float32Array, area: SampleWindow): Samples =>
        withOverlay({ heights }, { lattice, window: area, edits, layers });
    const candidatesPerCell = (request.rule.density / 4 ** request.tier) * lattice.cellX * lattice.cellZ;
    if (candidatesPerCell * SAMPLES_READ[request.rule.soilShares ? "soil" : "plain"] < 1) {
        return (samples) => finished(generateCross(generator, lattice, samples), samples);
    }
    const whole = windowRound(part, lattice, cellsPerTexel);
    return cutFrom(whole, finished(generateWindow(generator, lattice, whole), whole));
}

/** A soil query measures slope and curvature along x and z, so the corners of its window matter only for filling in holes. */
function generateCross(generator: Generator, lattice: Lattice, samples: SampleWindow): Float32Array {
    const { columns, rows } = samples;
    const isCutShort = (indices: Float64Array, last: number): boolean => indices[0] === lattice.first || indices.at(-1) === last;
    if (isCutShort(columns, lattice.lastColumn) || isCutShort(rows, lattice.lastRow))
        return generateWindow(generator, lattice, samples);
    const middleX = lattice.originX + ((columns[0] + columns.at(-1)!) / 2) * lattice.cellX;
    const middleZ = lattice.originZ + ((rows[0] + rows.at(-1)!) / 2) * lattice.cellZ;
    const cross: Generator = (x, z, step) =>
        Math.abs(x - middleX) < 2 * lattice.cellX || Math.abs(z - middleZ) < 2 * lattice.cellZ ? generator(x, z, step) : 0;
    const heights = generateWindow(cross, lattice, samples);
    return heights.includes(NaN) ? generateWindow(generator, lattice, samples) : heights;
}

function cutFrom(whole: SampleWindow, samples: Samples): ReadWindow {
    return ({ columns, rows }) => {
        const first = (rows[0] - whole.rows[0]) * whole.columns.length + columns[0] - whole.columns[0];
        const cut = <Values extends Float32Array | Int8Array | Uint8Array>(source: Values): Values => {
            const result = source.slice(0, columns.length * rows.length) as Values;
            for (let row = 0, at = 0; row < rows.length; row++) {
                for (let column = 0; column < columns.length; column++) {
                    result[at++] = source[first + row * whole.columns.length + column];
                }
            }
            return result;
        };
        const { heights, smoothing, smoothingUnit, flow, sediment } = samples;
        return {
            heights: cut(heights),
            smoothing: smoothing && cut(smoothing),
            smoothingUnit,
            flow: flow && cut(flow),
            sediment: sediment && cut(sediment),
        };
    };
}

/** Enough of a field for queries at points. It has no ranges, so rays find nothing in it. */
function fieldOver(lattice: Lattice, readWindow: ReadWindow): HeightField {
    const cell = { stride: 1, columns: Float64Array.of(NaN, NaN), rows: Float64Array.of(NaN, NaN) };
    let lastCorners: Float32Array;
    return {
        lattice,
        exactCells: new Box(),
        readWindow,
        readRange: (_level, _column, _row, range) => range.set([Infinity, -Infinity]),
        readHeightsAsync: async (samples) => readWindow(samples).heights,
        readCell(column, row, corners) {
            if (cell.columns[0] !== column || cell.rows[0] !== row) {
                cell.columns.set([column, column + 1]);
                cell.rows.set([row, row + 1]);
                lastCorners = readWindow(cell).heights;
            }
            corners.set(lastCorners);
            return true;
        },
    };
}
