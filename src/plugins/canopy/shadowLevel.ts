// One square of the trees' shadow. It follows the camera, and lists the trees that cast into it.
import type { Point } from "../../core/point.js";
import type { Area } from "../../core/soil/soilPlan.js";
import type { Forest } from "./forest.js";
import { TreeList, type LevelFrame, type TreeSource } from "./treeList.js";

/** A level is laid out again once the camera has moved by this share of its width. */
const SLACK = 0.04;
/** Metres beyond a level's edge from which trees are listed. Few shadows are longer. */
const CASTER_MARGIN = 200;
/** While trees are still being placed, a level is listed again at most this often, in milliseconds for each metre of its width. */
const PATIENCE = 0.5;

export class ShadowLevel {
    /** A complete list that waits to be drawn. */
    public ready: TreeList | undefined;
    private _list: TreeList | undefined;
    private _listedAt = -Infinity;
    private _haveTilesChanged = true;

    public constructor(
        /** Metres along a side. */
        public readonly width: number,
        /** Texels along a side. */
        private readonly _side: number,
        /** The ground that it stays over, if it is wide enough to hold it all. */
        private readonly _fixedArea?: Area,
    ) {}

    public get isBusy(): boolean {
        return this._haveTilesChanged || this._list?.isComplete === false;
    }

    /** Call when any forest's tiles have changed. The level finds out whether that concerns it. */
    public noteChange(): void {
        this._haveTilesChanged = true;
    }

    /** Lists the trees again, whether or not they have changed. */
    public reset(): void {
        this._list = undefined;
        this._haveTilesChanged = true;
    }

    /** Starts a new list if the camera has moved or the trees have changed. `baseHeight` is the height that the texture calls 0. */
    public follow(eye: Readonly<Point>, forests: readonly Forest[], isPlacing: boolean, baseHeight: number): void {
        const old = this._list;
        if (old && !old.isComplete) return;
        const moved = old ? (eye.x - old.eye.x) ** 2 + (eye.y - old.eye.y) ** 2 + (eye.z - old.eye.z) ** 2 : Infinity;
        if (moved > (SLACK * this.width) ** 2) return this._start(this._frameRound(eye), eye, forests, baseHeight);
        if (!this._haveTilesChanged || (isPlacing && performance.now() < this._listedAt + PATIENCE * this.width)) return;

        const sources = listSources(old!.frame, forests);
        const isSame = ({ tile, revision }: TreeSource, index: number): boolean =>
            tile === old!.sources[index].tile && revision === old!.sources[index].revision;
        if (sources.length !== old!.sources.length || !sources.every(isSame))
            this._start(old!.frame, old!.eye, forests, baseHeight);
        this._haveTilesChanged = false;
        this._listedAt = performance.now();
    }

    /** Packs about `budget` more trees, and returns what is left of the budget. */
    public pack(budget: number): number {
        const list = this._list;
        if (!list || list.isComplete) return budget;
        const left = list.pack(budget);
        if (list.isComplete) this.ready = list;
        return left;
    }

    private _start(frame: LevelFrame, { x, y, z }: Readonly<Point>, forests: readonly Forest[], baseHeight: number): void {
        this._list = new TreeList(listSources(frame, forests), frame, { x, y, z }, baseHeight);
        if (this._list.isComplete) this.ready = this._list;
        this._haveTilesChanged = false;
        this._listedAt = performance.now();
    }

    /** The middle moves by whole texels, so that no shadow's edge shimmers. */
    private _frameRound(eye: Readonly<Point>): LevelFrame {
        const { width, _fixedArea: area } = this;
        if (area) return { x: area.x + area.width / 2, z: area.z + area.depth / 2, width };
        const texel = width / this._side;
        return { x: texel * Math.round(eye.x / texel), z: texel * Math.round(eye.z / texel), width };
    }
}

function listSources({ x, z, width }: LevelFrame, forests: readonly Forest[]): TreeSource[] {
    const reach = width / 2 + CASTER_MARGIN;
    const isNear = (area: Area): boolean =>
        Math.max(area.x - x, x - area.x - area.width, area.z - z, z - area.z - area.depth) < reach;
    return forests.flatMap((forest) =>
        forest.placed.tiles.filter(({ area }) => isNear(area)).map((tile) => ({ forest, tile, revision: tile.revision })),
    );
}
