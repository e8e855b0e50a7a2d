// Leaves are visited one at a time, so a request over any area needs only one in memory.
import { write, type Triple } from "../exactSurface.js";
import { reverse, type Leaf } from "../mesh/surface/leaf.js";
import { columnOver, type Leaves } from "../mesh/surface/leaves.js";
import { soilOnTriangle } from "../mesh/surface/triangleSoil.js";
import { BoxWalk } from "../mesh/surface/walks.js";
import type { VertexSoils } from "../mesh/vertexSoils.js";
import type { Point } from "../tree/view.js";
import { yieldAsync } from "../yieldAsync.js";
import { Candidate, forEachCandidate } from "./candidates.js";
import type { Placed, PlacementRequest } from "./placement.js";
import { chanceInClumps, joinRecords, standOn, type Surface } from "./placeObjects.js";

const SLICE_MS = 1;

/** A place where the upright line through a candidate meets the mesh. */
interface Crossing {
    y: number;
    facesUp: boolean;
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
    await restAsync();
    const { x, z, width, depth } = request.area;
    const touched = leaves.touching(columnOver(x, z, width, depth));
    const columns = touched.length > 0 ? columnsOf(request) : [];
    const floor = new Floor(request, soils);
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
    await restAsync();
    const values: number[] = [];
    for (const { crossings } of columns) takeOpenFloors(crossings, values);
    return joinRecords([new Float32Array(values)]);
}

function columnsOf(request: PlacementRequest): Column[] {
    const columns: Column[] = [];
    forEachCandidate(request, (candidate) => {
        const chance = chanceInClumps(request.rule, candidate);
        if (chance > 0)
            columns.push({ candidate: Object.assign(new Candidate(request.rule.key), candidate), chance, crossings: [] });
    });
    return columns;
}

/** Going down, a face that looks up leads into rock and one that looks down leads out, so a floor inside other rock is known. */
function takeOpenFloors(crossings: Crossing[], values: number[]): void {
    // Where blocks are stacked, the lower is entered before the upper is left.
    if (crossings.length > 1) crossings.sort((a, b) => b.y - a.y || Number(b.facesUp) - Number(a.facesUp));
    let depth = 0;
    let last: Crossing | undefined;
    for (const crossing of crossings) {
        if (crossing.y === last?.y && crossing.facesUp === last.facesUp) continue;
        if (depth === 0) values.push(...crossing.record);
        depth = Math.max(depth + (crossing.facesUp ? 1 : -1), 0);
        last = crossing;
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
            const crossing = { y: point[1], facesUp: normal[1] > 0, record: [] };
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
