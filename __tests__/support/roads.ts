// Solves and lays roads and sites with no terrain, and measures their beds.
import { heightInCell } from "../../src/core/heightfield/cell.js";
import { windowOf } from "../../src/core/heightfield/heightEdits.js";
import { endlessLattice } from "../../src/core/heightfield/lattice.js";
import { applyLayers } from "../../src/core/heightfield/layers/applyLayers.js";
import { distanceToSegment } from "../../src/plugins/features/geometry/polygon.js";
import { roadKind } from "../../src/plugins/features/kinds/road/kind.js";
import { solveRoad } from "../../src/plugins/features/kinds/road/solve.js";
import { siteKind } from "../../src/plugins/features/kinds/site/kind.js";
import { solveSite } from "../../src/plugins/features/kinds/site/solve.js";

const KINDS = { road: [roadKind, solveRoad], site: [siteKind, solveSite] };

const sources = new WeakMap();

/** Points from pairs of x and z, or from triples of x, y and z. */
export const path = (...points) =>
    points.map((point) => (point.length === 2 ? { x: point[0], z: point[1] } : { x: point[0], y: point[1], z: point[2] }));

/** A square of ground that reaches `extent` metres from the origin. */
export class Plot {
    public features = [];

    public constructor(height, cell = 2, extent = 160) {
        this.cell = cell;
        this.half = Math.ceil(extent / cell);
        this.side = 2 * this.half + 1;
        this.lattice = endlessLattice(cell);
        this.area = windowOf({ left: -this.half, right: this.half, near: -this.half, far: this.half });
        const known = sources.get(height) ?? {};
        known[`${cell} ${extent}`] ??= new Float32Array(this.side ** 2).map((_, at) =>
            height(((at % this.side) - this.half) * cell, (Math.floor(at / this.side) - this.half) * cell),
        );
        sources.set(height, known);
        this.source = known[`${cell} ${extent}`];
        this.heights = this.source;
    }

    public get layers() {
        return this.features.flatMap(({ pieces }, group) => pieces.layers.map((layer) => ({ ...layer, group })));
    }

    public async add(options) {
        const { lattice } = this;
        const [kind, solve] = KINDS[options.kind ?? "road"];
        const same = (point) => point;
        const frame = {
            lattice,
            soilNames: ["grass", "gravel"],
            isRightHanded: false,
            levelScale: 1,
            heightScale: 1,
            toLocal: same,
            toWorld: same,
        };
        const spec = kind.read(options, frame);
        const ground = { lattice, loadAsync: async () => {}, heightAt: (x, z) => this.heightAt(x, z) };
        const solution = await solve(spec, { ground, neighbours: this.features });
        kind.checkSaved(spec, solution);
        const numbers = kind.centreLineOf?.(spec, solution) ?? [];
        const line = Array.from({ length: numbers.length / 3 }, (_, at) => path([...numbers.subarray(3 * at, 3 * at + 3)])[0]);
        const feature = { spec, solution, line, pieces: kind.piecesOf(spec, solution, lattice), warnings: solution.warnings };
        this.features.push(feature);
        this.heights = this.source.slice();
        applyLayers(this.heights, this.area, lattice, this.layers);
        return feature;
    }

    public sampleAt(column, row, heights = this.heights) {
        const isOff = Math.max(Math.abs(column), Math.abs(row)) > this.half;
        return isOff ? NaN : heights[(row + this.half) * this.side + column + this.half];
    }

    public heightAt(x, z, heights = this.heights) {
        const column = Math.floor(x / this.cell);
        const row = Math.floor(z / this.cell);
        const corners = [0, 1, 2, 3].map((corner) => this.sampleAt(column + (corner & 1), row + (corner >> 1), heights));
        return heightInCell(...corners, x / this.cell - column, z / this.cell - row);
    }

    /** The most by which neighbouring samples on the roads exceed the grade. Where roads overlap, the steeper one's counts. */
    public worstStep(roads = this.features.filter(({ line }) => line.length > 0)) {
        const beds = roads.flatMap((road) => linesOnGround(road).map((line) => ({ ...road.spec, line })));
        return worstStep(beds, this.cell, (column, row) => this.sampleAt(column, row));
    }

    /** The farthest that the ground lies from a road's centre line. */
    public worstOffset({ line }) {
        return Math.max(...line.map(({ x, y, z }) => Math.abs(this.heightAt(x, z) - y) || 0));
    }
}

/** The stretches of a road between its bridges. Each stops just short of them, since an abutment is not round as an end is. */
function linesOnGround({ line, spec, solution: { bridges } }) {
    const isClear = ({ x, z }) => bridges.every((end) => Math.hypot(x - line[end].x, z - line[end].z) > spec.width / 2);
    const ends = [0, ...bridges, line.length - 1];
    return ends.flatMap((first, at) => (at % 2 === 0 ? [line.slice(first, ends[at + 1] + 1).filter(isClear)] : []));
}

/** The column and row of each sample within half of `width` of a line, on a grid through the origin. */
export function samplesOn(line, width, cell) {
    const samples = new Map();
    for (let at = 0; at + 1 < line.length; at++) {
        const ends = [line[at], line[at + 1]];
        const first = (axis) => Math.ceil((Math.min(ends[0][axis], ends[1][axis]) - width / 2) / cell);
        const last = (axis) => Math.floor((Math.max(ends[0][axis], ends[1][axis]) + width / 2) / cell);
        for (let row = first("z"), lastRow = last("z"); row <= lastRow; row++)
            for (let column = first("x"), lastColumn = last("x"); column <= lastColumn; column++)
                if (distanceToSegment({ x: column * cell, z: row * cell }, ends[0], ends[1]) <= width / 2)
                    samples.set(row * 65536 + column, [column, row]);
    }
    return samples;
}

export function worstStep(beds, cell, sampleAt) {
    const grades = new Map();
    for (const { line, width, maxGrade } of beds)
        for (const [key, place] of samplesOn(line, width, cell))
            grades.set(key, { place, grade: Math.max(maxGrade, grades.get(key)?.grade ?? 0) });
    const worst = { excess: -Infinity, pairs: 0 };
    for (const [key, { place, grade }] of grades) {
        for (const [across, down] of [
            [1, 0],
            [0, 1],
            [1, 1],
            [-1, 1],
        ]) {
            // prettier-ignore
            const other = grades.get(key + down * 65536 + across);
            if (!other) continue;
            const rise = Math.abs(sampleAt(...place) - sampleAt(...other.place));
            const excess = rise - Math.max(grade, other.grade) * cell * Math.hypot(across, down);
            worst.pairs++;
            if (excess > worst.excess) Object.assign(worst, { excess, x: place[0] * cell, z: place[1] * cell });
        }
    }
    return worst;
}
