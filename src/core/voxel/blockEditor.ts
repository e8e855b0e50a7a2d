import type { History, Snapshot } from "../edit/history.js";
import { TerrainError } from "../terrainError.js";
import { Box } from "../tree/box.js";
import type { Point } from "../tree/view.js";
import { BRICK, forEachEdit, indexInBrick, UNEDITED, type Brick } from "./blockEdits.js";
import { unknownBlock } from "./blockTypes.js";
import { CUBE, type ExactBlocks } from "./exactBlocks.js";

const MAX_FILL = 256 ** 3;

export interface BlockChange extends Point {
    id: number;
}

/** Places and digs. Every call is checked whole before anything is changed. */
export class BlockEditor {
    public constructor(
        public readonly blocks: ExactBlocks,
        /** The greatest id that has a type. */
        public readonly lastId: number,
        private readonly _onChange: (box: Box) => void,
    ) {}

    public set(changes: Iterable<BlockChange>, history: History): void {
        const { blocks } = this;
        const checked = Array.from(changes, ({ x, y, z, id }) => {
            const block = { x: Math.floor(x), y: Math.floor(y), z: Math.floor(z), id };
            this._checkId(id);
            blocks.checkEditable(block.x, block.y, block.z);
            return block;
        });
        // Changes that lie far apart must not have all between them built again.
        const touched = new Map<Brick, Box>();
        for (const { x, y, z, id } of checked) {
            const brick = blocks.edits.brickAt(x, y, z);
            this._put(brick, x, y, z, id, history);
            if (!touched.has(brick)) touched.set(brick, new Box());
            touched.get(brick)!.include(new Box(x, y, z, x + 1, y + 1, z + 1));
        }
        for (const box of touched.values()) this._onChange(box);
    }

    /** Both corners are included. */
    public fill(from: Point, to: Point, id: number, history: History): void {
        const { blocks } = this;
        const box = new Box();
        this._checkId(id);
        for (const corner of [from, to]) {
            const [x, y, z] = [corner?.x, corner?.y, corner?.z].map(Math.floor);
            blocks.checkEditable(x, y, z);
            box.include(new Box(x, y, z, x + 1, y + 1, z + 1));
        }
        const count = (box.maxX - box.minX) * (box.maxY - box.minY) * (box.maxZ - box.minZ);
        if (count > MAX_FILL) throw new TerrainError(`One fill can change at most ${MAX_FILL} blocks; this one has ${count}.`);
        forEachPart(box, CUBE, ({ minX, minY, minZ }) => blocks.checkEditable(minX, minY, minZ));
        forEachPart(box, BRICK, ({ minX, minY, minZ, maxX, maxY, maxZ }) => {
            const brick = blocks.edits.brickAt(minX, minY, minZ);
            for (let z = minZ; z < maxZ; z++)
                for (let x = minX; x < maxX; x++) for (let y = minY; y < maxY; y++) this._put(brick, x, y, z, id, history);
        });
        this._onChange(box);
    }

    private _checkId(id: number): void {
        if (!Number.isInteger(id) || id < 0 || id > this.lastId) throw unknownBlock(id, this.lastId);
    }

    private _put(brick: Brick, x: number, y: number, z: number, id: number, history: History): void {
        const [at, before] = [indexInBrick(x, y, z), this.blocks.get(x, y, z)!];
        if (before === id) return;
        const { generated } = history.remember(brick, () => this._snapshot(brick));
        if (brick.ids[at] === UNEDITED) generated[at] = before;
        brick.ids[at] = id;
        this.blocks.put(x, y, z, id);
    }

    /** `generated` holds what the generator made, wherever the step is the first to change it. */
    private _snapshot(brick: Brick): Snapshot & { generated: Uint8Array } {
        const generated = new Uint8Array(brick.ids.length);
        let other: Uint8Array = brick.ids.slice();
        const swap = (): void => {
            [brick.ids, other] = [other, brick.ids];
            const differences = brick.ids.map((id, at) => (id === other[at] ? UNEDITED : id === UNEDITED ? generated[at] : id));
            forEachEdit({ ...brick, ids: differences }, (x, y, z, id) => this.blocks.put(x, y, z, id));
            this._onChange(new Box(brick.x, brick.y, brick.z, brick.x + BRICK, brick.y + BRICK, brick.z + BRICK));
        };
        return { bytes: 2 * generated.length, generated, swap };
    }
}

/** Cuts a box along a grid. */
function forEachPart(box: Box, size: number, visit: (part: Box) => void): void {
    const after = (start: number, end: number): number => Math.min(size * (Math.floor(start / size) + 1), end);
    for (let z = box.minZ; z < box.maxZ; z = after(z, box.maxZ)) {
        for (let x = box.minX; x < box.maxX; x = after(x, box.maxX)) {
            for (let y = box.minY; y < box.maxY; y = after(y, box.maxY))
                visit(new Box(x, y, z, after(x, box.maxX), after(y, box.maxY), after(z, box.maxZ)));
        }
    }
}
