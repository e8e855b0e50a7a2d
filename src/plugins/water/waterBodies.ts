import { Observable } from "@babylonjs/core/Misc/observable.js";
import { boxesTouch } from "../../core/box.js";
import { keyOfTile } from "../../core/tileKeys.js";
import type { GroundBox } from "../../terrain/groundChangeNotifier.js";
import { blendBodies, type WaterBody, type WaterSample } from "./waterBody.js";

/** A terrain's lakes and rivers, found by place. Each is listed in every square of a grid that it touches. */
export class WaterBodies {
    /** Fires with each body that has been added or removed. */
    public readonly onChangedObservable = new Observable<WaterBody>();
    public readonly all = new Set<WaterBody>();
    private readonly _squares = new Map<number, WaterBody[]>();

    /** `side` is that of the grid's squares. */
    public constructor(public readonly side: number) {}

    public add(body: WaterBody): void {
        this.all.add(body);
        for (const key of keysUnder(body.bounds, this.side)) {
            const bodies = [...(this._squares.get(key) ?? []), body];
            // Sums are then rounded alike, whatever the order in which the bodies came.
            this._squares.set(key, bodies.sort(byPlace));
        }
        this.onChangedObservable.notifyObservers(body);
    }

    public remove(body: WaterBody): void {
        if (!this.all.delete(body)) return;
        for (const key of keysUnder(body.bounds, this.side)) {
            const others = this._squares.get(key)!.filter((other) => other !== body);
            if (others.length > 0) this._squares.set(key, others);
            else this._squares.delete(key);
        }
        this.onChangedObservable.notifyObservers(body);
    }

    /** Writes the water at a place, and returns false if there is none. */
    public sample(x: number, z: number, result: WaterSample): boolean {
        const bodies = this._near(x, z);
        return bodies !== undefined && blendBodies(bodies, x, z, result);
    }

    /** The bodies that may cover a place. */
    private _near(x: number, z: number): readonly WaterBody[] | undefined {
        return this._squares.get(keyOfTile(Math.floor(x / this.side), Math.floor(z / this.side)));
    }

    public touching(box: Readonly<GroundBox>): WaterBody[] {
        const squareCount = ((box.maxX - box.minX) / this.side + 1) * ((box.maxZ - box.minZ) / this.side + 1);
        const isLarge = squareCount > this.all.size;
        const near = isLarge ? this.all : new Set(keysUnder(box, this.side).flatMap((key) => this._squares.get(key) ?? []));
        return [...near].filter(({ bounds }) => boxesTouch(bounds, box));
    }
}

function byPlace({ bounds: first }: WaterBody, { bounds: second }: WaterBody): number {
    return first.minX - second.minX || first.minZ - second.minZ || first.maxX - second.maxX || first.maxZ - second.maxZ;
}

/** The keys of the squares of a grid that a box touches. */
function keysUnder({ minX, minZ, maxX, maxZ }: Readonly<GroundBox>, side: number): number[] {
    const keys: number[] = [];
    for (let row = Math.floor(minZ / side); row * side <= maxZ; row++)
        for (let column = Math.floor(minX / side); column * side <= maxX; column++) keys.push(keyOfTile(column, row));
    return keys;
}
