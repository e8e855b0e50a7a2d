// Leaves are visited one at a time, so a request over any area needs only one in memory.
import { write, type Triple } from "../../exactSurface.js";
import { reverse, type Leaf } from "./leaf.js";
import { columnOver, type Leaves } from "./leaves.js";
import { soilOnTriangle } from "./triangleSoil.js";
import { BoxWalk } from "./walks.js";
import type { VertexSoils } from "../vertexSoils.js";
import type { Area } from "../../soil/soilPlan.js";
import type { Point } from "../../point.js";
import { yieldAsync } from "../../yieldAsync.js";
import { Candidate } from "../../scatter/candidates.js";
import { joinRecords, within, type Placed, type PlacementRequest } from "../../scatter/placement.js";
import { forEachInClumps, standOn, type Surface } from "../../scatter/placeObjects.js";

const SLICE_MS = 1;
/** A larger area is halved. Listing or joining this many takes about one slice. */
const PART_CANDIDATES = 1024;

/** A place where the upright line through a candidate meets the mesh. */
interface Crossing {
    y: number;
    facesUp: boolean;
    isClosedBelow: boolean;
    /** The object that would stand there, or nothing. */
    record: number[];
}

interface Column {
    candidate: Candidate;
    chance: number;
    crossings: Crossing[];
}

/** Stands a request's objects on every floor of a mesh. It rejects once any of the signals has aborted. */
export async function placeOnMeshAsync(
    request: PlacementRequest,
    leaves: Leaves,
    soils: VertexSoils,
    signals: AbortSignal[],
): Promise<Placed> {
    let deadline = 0;
    const isLate = (): boolean => performance.now() > deadline;
    const restAsync = async (): Promise<void> => {
        await yieldAsync();
        for (const signal of signals) signal.throwIfAborted();
        deadline = performance.now() + SLICE_MS;
    };
    const floor = new Floor(request, soils);
    const parts: Float32Array[] = [];
    for (const part of partsOf(within(request.area, leaves.bounds), request.rule.density / 4 ** request.tier)) {
        if (isLate()) await restAsync();
        const touched = leaves.touching(columnOver(part.x, part.z, part.width, part.depth));
        if (touched.length === 0) continue;
        const columns = columnsOf({ ...request, area: part });
        for (const index of touched) {
            if (isLate()) await restAsync();
            const { minX, minZ, maxX, maxZ } = leaves.nodes[index].bounds;
            const over = columns.filter(({ candidate: { x, z } }) => x >= minX && x <= maxX && z >= minZ && z <= maxZ);
            if (over.length === 0) continue;
            const leaf = await leaves.borrowAsync(index);
            for (let at = 0; at < over.length; at++) {
                if (at % 8 === 0 && isLate()) await restAsync();
                floor.cross(leaf, over[at]);
            }
        }
        if (isLate()) await restAsync();
        const values: number[] = [];
        for (const { crossings } of columns) takeOpenFloors(crossings, values);
        parts.push(new Float32Array(values));
    }
    return joinRecords(parts);
}

/** Parts that follow one another lie close together, and so need the same leaves. */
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

/** A floor is inside closed rock if that rock is entered from above it, by a face that looks up, and from below, by one that looks down. */
function takeOpenFloors(crossings: Crossing[], values: number[]): void {
    if (crossings.length > 1) {
        // Where blocks are stacked, the lower is entered before the upper is left. A face that is there twice counts once.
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

/** One triangle at a time, as a surface to stand on. */
class Floor implements Surface {
    private readonly _walk = new BoxWalk();
    private readonly _point: Triple = new Float64Array(3);
    private readonly _normal: Triple = new Float64Array(3);
    private _leaf!: Leaf;
    private _triangle = 0;

    public constructor(
        private readonly _request: PlacementRequest,
        private readonly _soils: VertexSoils,
    ) {}

    /** Adds a leaf's crossings to a column. The back of a double-sided ceiling is a floor, which counts if it is in the open. */
    public cross(leaf: Leaf, { candidate, chance, crossings }: Column): void {
        const { _point: point, _normal: normal } = this;
        point[0] = candidate.x;
        point[2] = candidate.z;
        this._leaf = leaf;
        this._walk.setColumn(point).start(leaf.bvh);
        while ((this._triangle = this._walk.next()) >= 0) {
            if (!leaf.dropOnto(this._triangle, point)) continue;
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
