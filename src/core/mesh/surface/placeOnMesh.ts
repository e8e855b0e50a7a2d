// Leaves are visited one at a time, so a request over any area needs only one in memory.
import { write, type Triple } from "../../exactSurface.js";
import { reverse, type Leaf } from "./leaf.js";
import { columnOver, type LeafSet } from "./leafSet.js";
import { soilOnTriangle } from "./triangleSoil.js";
import { BoxTraversal } from "./traversal.js";
import type { VertexSoils } from "../vertexSoils.js";
import type { Area } from "../../soil/soilPlan.js";
import type { Point } from "../../point.js";
import { yieldAsync } from "../../yieldAsync.js";
import { Candidate } from "../../scatter/candidates.js";
import { joinRecords, within, type Placed, type PlacementRequest } from "../../scatter/placement.js";
import { forEachInClumps, standOn, type Surface } from "../../scatter/placeObjects.js";

const SLICE_MS = 1;
/** An area with more candidates than this is halved. Listing or joining this many takes about one time slice. */
const PART_CANDIDATES = 1024;

/** A point where the vertical line through a candidate meets the mesh. */
interface Crossing {
    y: number;
    facesUp: boolean;
    isClosedBelow: boolean;
    /** The record of the object that would stand there. It is empty if none would. */
    record: number[];
}

interface Column {
    candidate: Candidate;
    chance: number;
    crossings: Crossing[];
}

/** Places a request's objects on every floor of a mesh. Rejects once any of the signals has aborted. */
export async function placeOnMeshAsync(
    request: PlacementRequest,
    leaves: LeafSet,
    soils: VertexSoils,
    signals: AbortSignal[],
): Promise<Placed> {
    let deadline = 0;
    const isLate = (): boolean => performance.now() > deadline;
    const nextSliceAsync = async (): Promise<void> => {
        await yieldAsync();
        for (const signal of signals) signal.throwIfAborted();
        deadline = performance.now() + SLICE_MS;
    };
    const floor = new Floor(request, soils);
    const parts: Float32Array[] = [];
    for (const part of partsOf(within(request.area, leaves.bounds), request.rule.density / 4 ** request.tier)) {
        if (isLate()) await nextSliceAsync();
        const touched = leaves.touching(columnOver(part.x, part.z, part.width, part.depth));
        if (touched.length === 0) continue;
        const columns = columnsOf({ ...request, area: part });
        for (const index of touched) {
            if (isLate()) await nextSliceAsync();
            const { minX, minZ, maxX, maxZ } = leaves.boundsOf(index);
            const over = columns.filter(({ candidate: { x, z } }) => x >= minX && x <= maxX && z >= minZ && z <= maxZ);
            if (over.length === 0) continue;
            const leaf = await leaves.loadCachedAsync(index);
            for (let at = 0; at < over.length; at++) {
                if (at % 8 === 0 && isLate()) await nextSliceAsync();
                floor.cross(leaf, over[at]);
            }
        }
        if (isLate()) await nextSliceAsync();
        const values: number[] = [];
        for (const { crossings } of columns) takeOpenFloors(crossings, values);
        parts.push(new Float32Array(values));
    }
    return joinRecords(parts);
}

/** Splits an area into small parts. Consecutive parts lie close together, and so need the same leaves. */
function partsOf(area: Area, density: number): Area[] {
    if (!(area.width > 0 && area.depth > 0)) return [];
    if (area.width * area.depth * density <= PART_CANDIDATES) return [area];
    const [start, side] = area.width > area.depth ? (["x", "width"] as const) : (["z", "depth"] as const);
    const half = area[side] / 2;
    return [0, half].flatMap((offset) => partsOf({ ...area, [start]: area[start] + offset, [side]: half }, density));
}

function columnsOf(request: PlacementRequest): Column[] {
    const columns: Column[] = [];
    forEachInClumps(request, (candidate, chance) => {
        columns.push({ candidate: Object.assign(new Candidate(request.rule.key), candidate), chance, crossings: [] });
    });
    return columns;
}

/**
 * Appends the records of the floors that are not inside closed rock. A floor is inside if rock is entered both above it, through
 * a face that points up, and below it, through one that points down.
 */
function takeOpenFloors(crossings: Crossing[], values: number[]): void {
    if (crossings.length > 1) {
        // Where blocks are stacked, the lower is entered before the upper is left. A duplicated face counts once.
        const order = (a: Crossing, b: Crossing): number => b.y - a.y || Number(b.facesUp) - Number(a.facesUp);
        crossings = crossings.sort(order).filter((crossing, at, all) => at === 0 || order(crossing, all[at - 1]) !== 0);
    }
    for (let at = crossings.length - 1, depth = 0; at >= 0; at--) {
        crossings[at].isClosedBelow = depth > 0 || !crossings[at].facesUp;
        depth = Math.max(depth + (crossings[at].facesUp ? -1 : 1), 0);
    }
    let depth = 0;
    for (const { facesUp, isClosedBelow, record } of crossings) {
        if (depth === 0 || !isClosedBelow) values.push(...record);
        depth = Math.max(depth + (facesUp ? 1 : -1), 0);
    }
}

/** Presents one triangle at a time as a surface for objects to stand on. */
class Floor implements Surface {
    private readonly _traversal = new BoxTraversal();
    private readonly _point: Triple = new Float64Array(3);
    private readonly _normal: Triple = new Float64Array(3);
    private _leaf!: Leaf;
    private _triangle = 0;

    public constructor(
        private readonly _request: PlacementRequest,
        private readonly _soils: VertexSoils,
    ) {}

    /** Adds a leaf's crossings to a column. The back of a double-sided ceiling counts as a floor, unless it is inside rock. */
    public cross(leaf: Leaf, { candidate, chance, crossings }: Column): void {
        const { _point: point, _normal: normal } = this;
        point[0] = candidate.x;
        point[2] = candidate.z;
        this._leaf = leaf;
        this._traversal.setColumn(point).start(leaf.bvh);
        for (this._triangle = this._traversal.next(); this._triangle >= 0; this._triangle = this._traversal.next()) {
            if (!leaf.projectOnto(this._triangle, point)) continue;
            leaf.readNormal(this._triangle, normal);
            const crossing = { y: point[1], facesUp: normal[1] > 0, isClosedBelow: false, record: [] };
            crossings.push(crossing);
            if (!crossing.facesUp && leaf.isDoubleSided(this._triangle)) reverse(normal);
            if (normal[1] > 0) standOn(this, candidate, chance, this._request, crossing.record);
        }
    }

    public heightAt(): number {
        return this._point[1];
    }

    public normalAt(_x: number, _z: number, result: Point): boolean {
        write(this._normal, result);
        return true;
    }

    public soilAt(): number {
        return soilOnTriangle(this._leaf, this._triangle, this._point, this._soils);
    }
}
