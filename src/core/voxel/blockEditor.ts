import type { History } from "../edit/history.js";
import type { GroundEvents } from "../groundChange.js";
import { TerrainError } from "../terrainError.js";
import { Box } from "../box.js";
import type { Point } from "../point.js";
import { BlockEdits, BRICK, forEachEdit, indexInBrick, UNEDITED, type Brick } from "./blockEdits.js";
import { unknownBlock, type PlainBlock } from "./blockTypes.js";
import { CUBE, type ExactBlocks, type Stack } from "./exactBlocks.js";

const MAX_FILL = 256 ** 3;

export interface BlockChange extends Point {
    id: number;
}

type Put = (x: number, y: number, z: number, id: number) => void;

/** Places and digs. Every call is checked whole before anything is changed. */
export class BlockEditor {
    public constructor(
        public readonly blocks: ExactBlocks,
        /** For the ids from 1 up. */
        public readonly types: readonly PlainBlock[],
        private readonly _events: GroundEvents,
    ) {}

    public set(changes: Iterable<BlockChange>, history: History): void {
        const { blocks } = this;
        const checked = Array.from(changes, ({ x, y, z, id }) => {
            const block = { x: Math.floor(x), y: Math.floor(y), z: Math.floor(z), id };
            this._checkId(id);
            blocks.checkEditable(block.x, block.y, block.z);
            return block;
        });
        // One box for each brick, so that changes far apart do not have all between them built again.
        const touched = new Map<Brick, { changed: Box; put: Put }>();
        for (const { x, y, z, id } of checked) {
            const brick = blocks.edits.brickAt(x, y, z);
            if (!touched.has(brick)) {
                const changed = new Box();
                touched.set(brick, { changed, put: this._open(brick, history, changed) });
            }
            touched.get(brick)!.put(x, y, z, id);
        }
        for (const { changed } of touched.values()) this._reportChange(changed);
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
        const changed = new Box();
        forEachPart(box, BRICK, ({ minX, minY, minZ, maxX, maxY, maxZ }) => {
            const put = this._open(blocks.edits.brickAt(minX, minY, minZ), history, changed);
            for (let z = minZ; z < maxZ; z++)
                for (let x = minX; x < maxX; x++) for (let y = minY; y < maxY; y++) put(x, y, z, id);
        });
        this._reportChange(changed);
    }

    /** Gives back all that the generator made, within the open step. No ground has to be loaded for it. */
    public async clearAsync(history: History): Promise<void> {
        for (const brick of [...this.blocks.edits.bricks.values()]) {
            if (!hasEdits(brick.ids)) continue;
            this._remember(brick, history);
            this._replace(brick, new Uint8Array(BRICK ** 3).fill(UNEDITED));
        }
    }

    private _checkId(id: number): void {
        if (!Number.isInteger(id) || id < 0 || id > this.types.length) throw unknownBlock(id, this.types.length);
    }

    /** Returns the way to change a brick's blocks. The brick enters the history with its first change, and `changed` grows round each. */
    private _open(brick: Brick, history: History, changed: Box): Put {
        // A brick lies within one stack. Finding that once, and not for every block, makes a large fill much faster.
        const stack = this.blocks.stackAt(brick.x, brick.z);
        let isRemembered = false;
        return (x, y, z, id) => {
            if (this.blocks.get(x, y, z, stack) === id) return;
            if (!isRemembered) this._remember(brick, history);
            isRemembered = true;
            brick.ids[indexInBrick(x, y, z)] = id;
            this._put(x, y, z, id, stack, changed);
        };
    }

    /** A step holds edits alone and nothing of the generator's, so it stays right when the world is regenerated. */
    private _remember({ x, y, z, ids }: Brick, history: History): void {
        const corner = { x, y, z };
        history.remember(BlockEdits.KeyOf(corner), () => {
            let other: Uint8Array = ids.slice();
            return {
                bytes: other.length,
                swap: () => {
                    other = this._replace(corner, other);
                },
            };
        });
    }

    /** Gives the brick at a corner other ids, and returns those that it had. */
    private _replace({ x, y, z }: Point, ids: Uint8Array): Uint8Array {
        const { edits } = this.blocks;
        const brick = edits.brickAt(x, y, z);
        const before = brick.ids;
        brick.ids = ids;
        const changed = new Box();
        const stack = this.blocks.stackAt(x, z);
        forEachEdit(brick, (x, y, z, id) => this._put(x, y, z, id, stack, changed), before);
        if (!hasEdits(ids)) edits.bricks.delete(BlockEdits.KeyOf(brick));
        this._reportChange(changed);
        return before;
    }

    private _put(x: number, y: number, z: number, id: number, stack: Stack | undefined, changed: Box): void {
        this.blocks.put(x, y, z, id, stack);
        if (x < changed.minX) changed.minX = x;
        if (y < changed.minY) changed.minY = y;
        if (z < changed.minZ) changed.minZ = z;
        if (x >= changed.maxX) changed.maxX = x + 1;
        if (y >= changed.maxY) changed.maxY = y + 1;
        if (z >= changed.maxZ) changed.maxZ = z + 1;
    }

    private _reportChange(changed: Box): void {
        if (changed.minX < changed.maxX) this._events.afterChange.notify({ kind: "shape", boxes: [changed] });
    }
}

function hasEdits(ids: Uint8Array): boolean {
    return ids.some((id) => id !== UNEDITED);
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
