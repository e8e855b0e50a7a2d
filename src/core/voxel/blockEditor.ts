import { TerrainError } from "../terrainError.js";
import { Box } from "../tree/box.js";
import type { Point } from "../tree/view.js";
import { BRICK, indexInBrick, type Brick } from "./blockEdits.js";
import { unknownBlock } from "./blockTypes.js";
import { CUBE } from "./exactBlocks.js";
import type { VoxelGround } from "./voxelGround.js";

const MAX_FILL = 256 ** 3;

export interface BlockChange extends Point {
    id: number;
}

/** Places and digs. Every call is checked whole before anything is changed. */
export class BlockEditor {
    public constructor(private readonly _ground: VoxelGround) {}

    public set(changes: Iterable<BlockChange>): void {
        const { blocks } = this._ground;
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
            this._put(brick, x, y, z, id);
            if (!touched.has(brick)) touched.set(brick, new Box());
            touched.get(brick)!.include(new Box(x, y, z, x + 1, y + 1, z + 1));
        }
        for (const box of touched.values()) this._ground.announce(box);
    }

    /** Both corners are included. */
    public fill(from: Point, to: Point, id: number): void {
        const { blocks } = this._ground;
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
                for (let x = minX; x < maxX; x++) for (let y = minY; y < maxY; y++) this._put(brick, x, y, z, id);
        });
        this._ground.announce(box);
    }

    private _checkId(id: number): void {
        const count = this._ground.world.types.length;
        if (!Number.isInteger(id) || id < 0 || id > count) throw unknownBlock(id, count);
    }

    private _put(brick: Brick, x: number, y: number, z: number, id: number): void {
        brick.ids[indexInBrick(x, y, z)] = id;
        this._ground.blocks.put(x, y, z, id);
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
