// Finds where a path that is being flattened meets an earlier one at the same height. A brush keeps no record of its paths, so
// an earlier one is known by its samples, whose heights no longer depend on the source.
import { EDIT_FLAG, EDIT_TILE, keyOfSample, type HeightEdits } from "../../core/heightfield/heightEdits.js";
import { toLocalVector } from "../../core/localAreas.js";
import type { Point } from "../../core/point.js";
import type { Frame } from "./brushes.js";
import { pointOnLeg, type Path } from "./pathProfile.js";

/** Two paths are at the same height if they come within this many metres of each other. */
const SAME_HEIGHT = 0.1;
/** A path that runs over flattened ground for more than this many of its widths is not crossing it, but replacing it. */
const LONGEST_JUNCTION = 8;
/** Ground that is steeper than this, or farther than this many metres from a plane, is no path. */
const STEEPEST_PATH = 0.35;
const MOST_UNEVEN = 0.3;

/** A stretch of the path that lies on an earlier one. */
export interface Junction {
    /** `rise` leads from the path's own height to the earlier surface, and `tilt` is that surface's slope across the path. */
    readonly stations: readonly { distance: number; rise: number; tilt: number; place: Point }[];
}

interface Probe {
    readonly leg: number;
    readonly distance: number;
    readonly place: Point;
}

export function findJunctions(path: Path, edits: HeightEdits, frame: Frame): Junction[] {
    if (edits.size === 0) return [];
    const { distances, halfWidth, diagonal } = path;
    const runs: { probes: Probe[]; samples: Set<Point> }[] = [];
    const ground = new FlattenedGround(edits, frame);
    let isInRun = false;
    for (let leg = 0; leg + 1 < distances.length; leg++) {
        const length = distances[leg + 1] - distances[leg];
        const steps = Math.ceil(length / Math.max(diagonal / 2, halfWidth / 8));
        for (let step = distances[leg] === 0 ? 0 : 1; step <= steps && length > 0; step++) {
            const distance = step === steps ? distances[leg + 1] : distances[leg] + (length * step) / steps;
            const place = pointOnLeg(path, leg, distance);
            const samples = ground.samplesAcross(place, sidewaysOf(path, leg), halfWidth);
            if (samples.length > 0 && !isInRun) runs.push({ probes: [], samples: new Set() });
            isInRun = samples.length > 0;
            if (isInRun) runs.at(-1)!.probes.push({ leg, distance, place });
            for (const sample of samples) runs.at(-1)!.samples.add(sample);
        }
    }
    return runs.flatMap(({ probes, samples }) => junctionOf(path, probes, [...samples]) ?? []);
}

function junctionOf(path: Path, probes: readonly Probe[], samples: readonly Point[]): Junction | undefined {
    const length = probes.at(-1)!.distance - probes[0].distance;
    if (length > 2 * path.halfWidth * LONGEST_JUNCTION || length === path.distances.at(-1)) return undefined;
    const { centre, slopeX, slopeZ } = planeThrough(samples);
    const riseTo = ({ x, y, z }: Point): number => centre.y + slopeX * (x - centre.x) + slopeZ * (z - centre.z) - y;
    if (Math.hypot(slopeX, slopeZ) > STEEPEST_PATH || samples.some((sample) => Math.abs(riseTo(sample)) > MOST_UNEVEN))
        return undefined;
    const stations = probes.map(({ leg, distance, place }) => {
        const sideways = sidewaysOf(path, leg);
        return { distance, place, rise: riseTo(place), tilt: slopeX * sideways.x + slopeZ * sideways.z };
    });
    const isMet = stations.some(({ rise }) => rise <= SAME_HEIGHT) && stations.some(({ rise }) => rise >= -SAME_HEIGHT);
    return isMet ? { stations } : undefined;
}

/** The level unit vector towards a bed's positive side. */
function sidewaysOf({ points, distances }: Path, leg: number): Point {
    const length = distances[leg + 1] - distances[leg];
    return { x: (points[leg].z - points[leg + 1].z) / length, y: 0, z: (points[leg + 1].x - points[leg].x) / length };
}

/** The plane with the least squared error. It is level along a direction in which the points do not spread. */
function planeThrough(points: readonly Point[]): { centre: Point; slopeX: number; slopeZ: number } {
    const meanOf = (value: (point: Point) => number): number =>
        points.reduce((sum, point) => sum + value(point), 0) / points.length;
    const centre = { x: meanOf(({ x }) => x), y: meanOf(({ y }) => y), z: meanOf(({ z }) => z) };
    const covariance = (a: keyof Point, b: keyof Point): number =>
        meanOf((point) => (point[a] - centre[a]) * (point[b] - centre[b]));
    const xx = covariance("x", "x") + 1e-6;
    const zz = covariance("z", "z") + 1e-6;
    const xz = covariance("x", "z");
    const xy = covariance("x", "y");
    const zy = covariance("z", "y");
    const determinant = xx * zz - xz * xz;
    return { centre, slopeX: (xy * zz - zy * xz) / determinant, slopeZ: (zy * xx - xy * xz) / determinant };
}

/** Reads the samples that an absolute edit has set, as points in the world. */
class FlattenedGround {
    /** Each sample is always the same object. */
    private readonly _samples = new Map<string, Point>();

    public constructor(
        private readonly _edits: HeightEdits,
        private readonly _frame: Frame,
    ) {}

    /** Those that are nearest to a few places across the path. */
    public samplesAcross(centre: Point, sideways: Point, halfWidth: number): Point[] {
        const sides = [-halfWidth, -halfWidth / 2, 0, halfWidth / 2, halfWidth];
        return sides.flatMap((side) => this._nearest(centre.x + side * sideways.x, centre.z + side * sideways.z) ?? []);
    }

    private _nearest(worldX: number, worldZ: number): Point | undefined {
        const { toWorld: m, lattice } = this._frame;
        const local = toLocalVector(worldX - m[12], worldZ - m[14], m);
        const column = Math.round((local.x - lattice.originX) / lattice.cellX);
        const row = Math.round((local.z - lattice.originZ) / lattice.cellZ);
        const tile = this._edits.get(keyOfSample(column, row));
        if (!tile) return undefined;
        const inTile = (row - tile.row) * EDIT_TILE + column - tile.column;
        const flags = tile.flags[inTile];
        if (!(flags & EDIT_FLAG.edited) || flags & EDIT_FLAG.cut || tile.keep[inTile] !== 0) return undefined;
        const x = lattice.originX + column * lattice.cellX;
        const z = lattice.originZ + row * lattice.cellZ;
        const key = `${column} ${row}`;
        const sample = { x: x * m[0] + z * m[8] + m[12], y: tile.add[inTile] * m[5] + m[13], z: x * m[2] + z * m[10] + m[14] };
        if (!this._samples.has(key)) this._samples.set(key, sample);
        return this._samples.get(key);
    }
}
