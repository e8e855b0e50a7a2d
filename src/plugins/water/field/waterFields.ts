import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Point } from "../../../core/point.js";
import type { GroundBox } from "../../../terrain/groundChangeNotifier.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { extentOf } from "../../weather/extent.js";
import type { TerrainWater } from "../terrainWater.js";
import { CHANNELS, ROWS_PER_WINDOW, type WaterLevels } from "./bakeWindow.js";
import { layoutFor, WINDOW_SIZE, type FieldLayout } from "./fieldLayout.js";
import { WaterField } from "./waterField.js";

const MAX_FIELDS = 4;
/** Cameras share a field while they are within this many of its finest texels. */
const SHARED_WITHIN = 32;
/** Updates for which a field is kept after its camera has gone. */
const IDLE_UPDATES = 300;
/** Metres. */
const DRY_STEP = 256;

export interface FieldOnGpu {
    readonly field: WaterField;
    /** The windows one above another, the finest first. */
    readonly texture: RawTexture;
    /** Updates since a camera last used it. */
    idleUpdates: number;
}

/** Keeps a field round each camera, and its texture up to date. */
export class WaterFields {
    public readonly layout: FieldLayout;
    private readonly _all: FieldOnGpu[] = [];
    private readonly _levels: WaterLevels & { seaLevel: number; scale: Point };

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _water: TerrainWater,
    ) {
        this.layout = layoutFor(_context.ground);
        this._levels = { seaLevel: NaN, bodies: _water._queries.still.bodies, scale: { x: NaN, y: NaN, z: NaN } };
        this._add();
    }

    public get pending(): number {
        let pending = 0;
        for (const { field, idleUpdates } of this._all) if (idleUpdates === 0) pending += field.pending;
        return pending;
    }

    /** On the GPU. */
    public get bytes(): number {
        return this._all.length * this._texelCount * CHANNELS * Uint16Array.BYTES_PER_ELEMENT;
    }

    private get _texelCount(): number {
        return WINDOW_SIZE * ROWS_PER_WINDOW * this.layout.windowCount;
    }

    /** Without a sea, dry land is given a level far below all the ground. It is rounded, so that edits seldom change it. */
    private get _localSeaLevel(): number {
        const { sea, seaLevel } = this._water;
        const { m } = this._context.shading.space.toWorld;
        const level = sea ? seaLevel : DRY_STEP * (Math.floor(extentOf(this._context).bottom / DRY_STEP) - 1);
        return (level - m[13]) / m[5];
    }

    public update(views: readonly Readonly<Point>[]): void {
        const all = this._all;
        this._followLevels();
        for (let index = 0; index < all.length; index++) all[index].idleUpdates++;
        let used = 0;
        for (let index = 0; index < views.length && used < MAX_FIELDS; index++) {
            const view = views[index];
            if (used > 0 && this._distance(this.nearest(view, used), view) < SHARED_WITHIN) continue;
            const entry = all[used++] ?? this._add();
            entry.idleUpdates = 0;
            entry.field.follow(view);
        }
        if (all.length > 1 && all[all.length - 1].idleUpdates > IDLE_UPDATES) disposeField(all.pop()!);
    }

    /** The field, among the first `count`, that is best for a place in the terrain's space. */
    public nearest(place: Readonly<Point>, count = this._all.length): FieldOnGpu {
        let best = this._all[0];
        for (let index = 1; index < count; index++) {
            const other = this._all[index];
            if (other.idleUpdates === 0 && this._distance(other, place) < this._distance(best, place)) best = other;
        }
        return best;
    }

    /** Bakes again what touches a box of the terrain's space, or everything. */
    public invalidate(hasGroundChanged: boolean, box?: GroundBox): void {
        for (const { field } of this._all) field.invalidate(hasGroundChanged, box);
    }

    public dispose(): void {
        this._all.forEach(disposeField);
    }

    private _distance({ field }: FieldOnGpu, place: Readonly<Point>): number {
        const { originX, originZ, texelX, texelZ } = this.layout;
        return Math.max(
            Math.abs((place.x - originX) / texelX - field.column),
            Math.abs((place.z - originZ) / texelZ - field.row),
        );
    }

    /** The sea stays at its height in the world when the terrain is moved or scaled. */
    private _followLevels(): void {
        const { scale } = this._context.shading.space;
        const levels = this._levels;
        const seaLevel = this._localSeaLevel;
        const isSameScale = scale.x === levels.scale.x && scale.y === levels.scale.y && scale.z === levels.scale.z;
        if (seaLevel === levels.seaLevel && isSameScale) return;
        levels.seaLevel = seaLevel;
        Object.assign(levels.scale, scale);
        this.invalidate(false);
    }

    private _add(): FieldOnGpu {
        const scene = this._context.node.getScene();
        // Babylon keeps this array, and uploads it again after a context loss.
        const texels = new Uint16Array(CHANNELS * this._texelCount);
        const rows = ROWS_PER_WINDOW * this.layout.windowCount;
        const { TEXTURE_BILINEAR_SAMPLINGMODE: bilinear, TEXTURETYPE_HALF_FLOAT: halfFloat } = Constants;
        const texture = RawTexture.CreateRGBATexture(texels, WINDOW_SIZE, rows, scene, false, false, bilinear, halfFloat);
        texture.name = "water field";
        texture.wrapU = Constants.TEXTURE_WRAP_ADDRESSMODE;
        texture.anisotropicFilteringLevel = 1;
        texture.reservedDataStore = { hidden: true };
        const upload = (index: number, baked: Uint16Array): void => {
            texels.set(baked, index * baked.length);
            const engine = scene.getEngine() as ThinEngine;
            engine.updateTextureData(
                texture.getInternalTexture()!,
                baked,
                0,
                index * ROWS_PER_WINDOW,
                WINDOW_SIZE,
                ROWS_PER_WINDOW,
            );
        };
        const entry = { field: new WaterField(this._context, this.layout, this._levels, upload), texture, idleUpdates: 1 };
        this._all.push(entry);
        return entry;
    }
}

function disposeField({ field, texture }: FieldOnGpu): void {
    field.dispose();
    texture.dispose();
}
