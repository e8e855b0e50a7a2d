import { Matrix, Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../../core/box.js";
import { RECORD, type Placed, type PlacementRequest } from "../../../core/scatter/placement.js";
import type { Area } from "../../../core/soil/soilPlan.js";
import type { SummaryTile } from "../impostorSummary.js";
import type { Appearance } from "../streaming/runs.js";
import { reachOf } from "../streaming/tile.js";
import type { StreamedTile } from "../streaming/tileSet.js";
import { BLOCK_FLOATS, BLOCK_OBJECTS, PACKED, REACH_STEPS, type ObjectStore } from "./objectStore.js";

/** Neighbouring objects that are culled together. */
export interface Block {
    /** Its number in the store. */
    readonly index: number;
    readonly count: number;
    /** The corner of its tile. */
    readonly x: number;
    readonly z: number;
    /** Contains its whole objects, in the terrain's space. */
    readonly bounds: Box;
    /** The greatest distance at which one of them is seen. */
    readonly reach: number;
    /** From the nearest camera to its bounds, when the blocks were last sorted. */
    distance: number;
}

const rotation = Matrix.Identity();
const turn = new Quaternion();

/** The objects of one tier in one square. They are written to the store once, and never read again for drawing. */
export class ImpostorTile implements StreamedTile, SummaryTile {
    public blocks: Block[] = [];
    public count = 0;
    public revision = 0;

    public constructor(
        public readonly request: PlacementRequest,
        private readonly _appearance: Appearance,
        private readonly _store: ObjectStore,
    ) {}

    public get area(): Area {
        return this.request.area;
    }

    public fill({ records }: Placed): void {
        this.release();
        for (const members of groupNeighbours(records)) {
            this.blocks.push(this._writeBlock(records, members));
            this.count += members.length;
        }
    }

    public release(): void {
        for (const { index } of this.blocks) this._store.free(index);
        this.blocks = [];
        this.count = 0;
        this.revision++;
    }

    public forEachObject(visit: (x: number, y: number, z: number, scale: number, reach: number) => void): void {
        const { floats } = this._store;
        const step = this._appearance.range / REACH_STEPS;
        for (const { index, count, x, z } of this.blocks) {
            for (let object = 0; object < count; object++) {
                const at = index * BLOCK_FLOATS + object * PACKED.size;
                const from = at + PACKED.turn;
                const scale = Math.sqrt(
                    floats[from] ** 2 + floats[from + 1] ** 2 + floats[from + 2] ** 2 + floats[from + 3] ** 2,
                );
                visit(
                    floats[at] + x,
                    floats[at + 1],
                    floats[at + 2] + z,
                    scale,
                    step * Math.floor(floats[at + PACKED.reachAndShade]),
                );
            }
        }
    }

    private _writeBlock(records: Float32Array, members: Uint32Array): Block {
        const { x, z } = this.area;
        const index = this._store.allocate();
        const { floats } = this._store;
        const bounds = new Box();
        const foot = new Box();
        let farthest = 0;
        for (let member = 0; member < members.length; member++) {
            const from = members[member] * RECORD.size;
            const to = index * BLOCK_FLOATS + member * PACKED.size;
            const reach = reachOf(records[from + RECORD.rank], this._appearance);
            const steps = Math.max(Math.round((REACH_STEPS * reach) / this._appearance.range), 1);
            farthest = Math.max(farthest, reach);
            for (let axis = 0; axis < 3; axis++) floats[to + PACKED.foot + axis] = records[from + RECORD.position + axis];
            floats[to + PACKED.reachAndShade] = steps + Math.min(records[from + RECORD.shade], 0.999);
            readTurn(records, from + RECORD.axes).toArray(floats, to + PACKED.turn);
            foot.minX = floats[to] + x;
            foot.maxX = foot.minX;
            foot.minY = floats[to + 1];
            foot.maxY = foot.minY;
            foot.minZ = floats[to + 2] + z;
            foot.maxZ = foot.minZ;
            bounds.include(foot);
        }
        bounds.grow(this._appearance.radius);
        return { index, count: members.length, x, z, bounds, reach: farthest, distance: 0.5 };
    }
}

/** Turns an object's three scaled axes into a scaled quaternion, which the next call overwrites. */
function readTurn(records: Float32Array, at: number): Quaternion {
    const scale = Math.sqrt(records[at] ** 2 + records[at + 1] ** 2 + records[at + 2] ** 2);
    for (let row = 0; row < 3; row++) {
        const from = at + 3 * row;
        rotation.setRowFromFloats(row, records[from] / scale, records[from + 1] / scale, records[from + 2] / scale, 0);
    }
    return Quaternion.FromRotationMatrixToRef(rotation, turn).scaleInPlace(scale);
}

/** Cuts a tile into strips, and each strip into blocks, as in the sort-tile-recursive packing of an R-tree. */
function groupNeighbours(records: Float32Array): Uint32Array[] {
    const count = records.length / RECORD.size;
    const along = (axis: number) => (a: number, b: number) =>
        records[a * RECORD.size + RECORD.position + axis] - records[b * RECORD.size + RECORD.position + axis];
    const order = Uint32Array.from({ length: count }, (_, index) => index).sort(along(2));
    const stripObjects = BLOCK_OBJECTS * Math.ceil(Math.sqrt(count / BLOCK_OBJECTS));
    for (let start = 0; start < count; start += stripObjects) order.subarray(start, start + stripObjects).sort(along(0));
    const groups: Uint32Array[] = [];
    for (let start = 0; start < count; start += BLOCK_OBJECTS) groups.push(order.subarray(start, start + BLOCK_OBJECTS));
    return groups;
}
