import type { Hold } from "../exactSurface.js";
import { HeldPieces } from "../heldPieces.js";
import { describe } from "../settings.js";
import { TerrainError } from "../terrainError.js";
import { keyOfTile, tileOfKey, tilesWithin } from "../tileKeys.js";
import { Box } from "../box.js";
import { BlockEdits, forEachEdit, UNEDITED } from "./blockEdits.js";
import { AIR, type ColumnGenerator, type Layers } from "./volume.js";

/** Blocks along the side of a cube of exact data. */
export const CUBE = 32;
const SLACK = 8;

/** A cube's ids, y fastest and then x; or one id for a cube that holds no other. */
export type Cube = Uint8Array | number;

/** The cubes of one column, from the bottom up. */
export interface Stack {
    x: number;
    z: number;
    cubes: Cube[];
    /** By level, what the generator made of each cube that has been changed since. */
    generated?: Cube[];
}

export function generateStack(generator: ColumnGenerator, x: number, z: number, { minY, maxY }: Layers): Stack {
    const cubes = Array.from({ length: Math.ceil((maxY - minY) / CUBE) }, () => new Uint8Array(CUBE ** 3));
    const padded = new Uint8Array(cubes.length * CUBE);
    const column = padded.subarray(0, maxY - minY);
    const slices = cubes.map((_, level) => padded.subarray(level * CUBE, (level + 1) * CUBE));
    for (let place = 0; place < CUBE * CUBE; place++) {
        generator(x + (place % CUBE), minY, z + Math.floor(place / CUBE), 1, column.fill(AIR));
        for (let level = 0; level < cubes.length; level++) cubes[level].set(slices[level], place * CUBE);
    }
    return { x, z, cubes: cubes.map((ids) => (isUniform(ids) ? ids[0] : ids)) };
}

function isUniform(ids: Uint8Array): boolean {
    for (let at = 1; at < ids.length; at++) if (ids[at] !== ids[0]) return false;
    return true;
}

/** The blocks that gameplay sees: whole columns at level of generation 0, with their edits, wherever something holds them. */
export class ExactBlocks {
    public readonly edits = new BlockEdits();
    private readonly _stacks: HeldPieces<Stack>;
    private _last: Stack | undefined;
    private _bounds: Box | undefined;

    public constructor(
        public readonly layers: Layers,
        generateAsync: (x: number, z: number, signal: AbortSignal) => Promise<Stack>,
        onError: (error: TerrainError) => void,
    ) {
        const source = {
            slack: SLACK,
            failure: "Exact blocks could not be generated",
            keysAround: (x: number, z: number, radius: number) => tilesWithin(x / CUBE, z / CUBE, (radius + SLACK) / CUBE),
            loadAsync: (key: number, signal: AbortSignal) =>
                generateAsync(...(tileOfKey(key).map((tile) => tile * CUBE) as [number, number]), signal),
            onLoaded: (stack: Stack) => this._applyEdits(stack),
            onChange: () => {
                this._last = undefined;
                this._bounds = undefined;
            },
        };
        this._stacks = new HeldPieces(source, onError);
    }

    /** Holds all that is exact. */
    public get bounds(): Box {
        if (this._bounds) return this._bounds;
        const box = new Box();
        this._bounds = box;
        for (const { x, z } of this._stacks.loaded())
            box.include(new Box(x, this.layers.minY, z, x + CUBE, this.layers.maxY, z + CUBE));
        return box;
    }

    public stackAt(x: number, z: number): Stack | undefined {
        const last = this._last;
        if (last && x >= last.x && x < last.x + CUBE && z >= last.z && z < last.z + CUBE) return last;
        this._last = this._stacks.get(keyOfTile(Math.floor(x / CUBE), Math.floor(z / CUBE)));
        return this._last;
    }

    /** Takes whole numbers. Undefined where the column is not exact, and air above and below the world. */
    public get(x: number, y: number, z: number, stack = this.stackAt(x, z)): number | undefined {
        if (!stack) return undefined;
        const level = y - this.layers.minY;
        if (!(level >= 0 && y < this.layers.maxY)) return AIR;
        const cube = stack.cubes[level >> 5];
        return typeof cube === "number" ? cube : cube[indexInCube(x, level, z)];
    }

    /** The y of the air that lies on a column's topmost block; NaN if there is none, or the column is not exact. */
    public topOf(x: number, z: number): number {
        const cubes = this.stackAt(x, z)?.cubes;
        for (let level = (cubes?.length ?? 0) - 1; level >= 0; level--) {
            const cube = cubes![level];
            if (cube === AIR) continue;
            let count = CUBE;
            if (typeof cube !== "number") while (count > 0 && cube[indexInCube(x, count - 1, z)] === AIR) count--;
            if (count > 0) return this.layers.minY + level * CUBE + count;
        }
        return NaN;
    }

    /** Throws unless a block there can be changed. */
    public checkEditable(x: number, y: number, z: number): void {
        const { minY, maxY } = this.layers;
        const place = (): string => `(${[x, y, z].map(describe).join(", ")})`;
        if (!Number.isFinite(x + y + z)) throw new TerrainError(`A block needs finite coordinates; got ${place()}.`);
        if (y < minY || y >= maxY)
            throw new TerrainError(`The block ${place()} is outside the world, whose y runs from ${minY} to ${maxY - 1}.`);
        if (!this.stackAt(x, z))
            throw new TerrainError(`The block ${place()} is not exact yet: add a focus over it, and await its whenReadyAsync().`);
    }

    /** Changes the exact copy alone, if there is one. `UNEDITED` gives back the block that the present generator made. */
    public put(x: number, y: number, z: number, id: number, stack = this.stackAt(x, z)): void {
        const level = y - this.layers.minY;
        const cube = stack?.cubes[level >> 5];
        if (!stack || cube === undefined || cube === id) return;
        stack.generated ??= [];
        stack.generated[level >> 5] ??= typeof cube === "number" ? cube : cube.slice();
        const generated = stack.generated[level >> 5];
        const ids = typeof cube === "number" ? new Uint8Array(CUBE ** 3).fill(cube) : cube;
        stack.cubes[level >> 5] = ids;
        const at = indexInCube(x, level, z);
        if (id !== UNEDITED) ids[at] = id;
        else ids[at] = typeof generated === "number" ? generated : generated[at];
    }

    public hold(): Hold {
        return this._stacks.hold();
    }

    public reloadAsync(): Promise<void> {
        return this._stacks.reloadAsync();
    }

    public dispose(): void {
        this._stacks.dispose();
    }

    private _applyEdits(stack: Stack): void {
        for (const brick of this.edits.within(new Box(stack.x, -Infinity, stack.z, stack.x + CUBE, Infinity, stack.z + CUBE))) {
            forEachEdit(brick, (x, y, z, id) => this.put(x, y, z, id, stack));
        }
    }
}

function indexInCube(x: number, level: number, z: number): number {
    return (level & 31) | ((x & 31) << 5) | ((z & 31) << 10);
}
