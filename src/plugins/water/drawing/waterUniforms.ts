import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { seesTerrain } from "../../../scene/layers.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { windOf } from "../../weather/wind.js";
import { WINDOW_REACH, WINDOW_SIZE } from "../field/fieldLayout.js";
import type { FieldOnGpu, WaterFields } from "../field/waterFields.js";
import type { TerrainWater } from "../terrainWater.js";
import { measureDaylight } from "./waterLight.js";
import { FIELD_ROWS, WATER_ROWS } from "./waterParts.js";

/** A level that nothing is under. */
const NO_WATER = -1e9;
/** The near plane is this much farther in a typical pixel's direction than straight ahead. */
const NEAR_PLANE_SLANT = 1.1;
/** Radians a second. */
const CAUSTICS_SPEED = 0.9;

const linearColor = new Color3();
const localEye = new Vector3();

export function writeRow(rows: number[], row: number, x: number, y: number, z: number, w: number): void {
    rows[4 * row] = x;
    rows[4 * row + 1] = y;
    rows[4 * row + 2] = z;
    rows[4 * row + 3] = w;
}

/** The uniforms of `WATER_OPTICS` and `WATER_FIELD`. They are worked out once for each camera in a frame. */
export class WaterUniforms {
    /** The light on level ground. */
    public readonly daylight = new Color3();
    /** The camera's position in the world. */
    public readonly eye = new Vector3();
    /** Goes up whenever they are worked out again. */
    public revision = 0;
    private readonly _scene: Scene;
    private readonly _rows = new Array<number>(4 * WATER_ROWS).fill(0.5);
    private readonly _fieldRows = new Array<number>(4 * FIELD_ROWS).fill(0.5);
    private _field!: FieldOnGpu;
    private _camera: Camera | null = null;
    private _surfHeight = 0.5;
    private _shallowness = 0.5;
    private _isShown = false;
    private _renderId = -1;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _water: TerrainWater,
        private readonly _fields: WaterFields,
    ) {
        this._scene = _context.node.getScene();
    }

    /** Whether any of the active camera's picture may be seen from under water. */
    public get isEyeInWater(): boolean {
        this._refresh();
        return this.eye.y < this._rows[1] + this._rows[2];
    }

    public bindOptics(effect: Effect, isOwnGround: boolean): void {
        this._refresh();
        this._rows[4 * 2 + 3] = isOwnGround ? -this._surfHeight : this._surfHeight;
        effect.setArray4("terrainWater", this._rows);
    }

    public bindField(effect: Effect): void {
        this._refresh();
        effect.setArray4("terrainWaterGrid", this._fieldRows);
        effect.setTexture("terrainWaterMap", this._field.texture);
    }

    private _refresh(): void {
        const scene = this._scene;
        const camera = scene.activeCamera;
        if (camera === this._camera && scene.getRenderId() === this._renderId) return;
        this._camera = camera;
        this._renderId = scene.getRenderId();
        this.revision++;
        if (camera) this.eye.copyFrom(camera.globalPosition);
        this._writeOptics(camera);
        this._field = this._fields.nearest(this._context.shading.space.pointToLocal(this.eye, localEye));
        this._writePlace();
    }

    private _writeOptics(camera: Camera | null): void {
        const { node } = this._context;
        const { clarity, shallowColor, deepColor, _queries: queries } = this._water;
        const rows = this._rows;
        const isShown = node.isEnabled() && camera !== null && seesTerrain(camera, node);
        const levelAtEye = isShown ? Math.max(queries.levelWithWavesAt(this.eye.x, this.eye.z), NO_WATER) : NO_WATER;
        const seaLevel = isShown ? Math.max(queries.still.seaLevel, NO_WATER) : NO_WATER;
        this._isShown = isShown;
        const time = (windOf(this._context).time * CAUSTICS_SPEED) % (2 * Math.PI);
        writeRow(rows, 0, seaLevel, levelAtEye, NEAR_PLANE_SLANT * (camera?.minZ ?? 0), time);

        measureDaylight(this._context, this.daylight);
        shallowColor.toLinearSpaceToRef(linearColor);
        linearColor.multiplyInPlace(this.daylight);
        writeRow(rows, 1, linearColor.r, linearColor.g, linearColor.b, 1 / clarity);
        deepColor.toLinearSpaceToRef(linearColor);
        linearColor.multiplyInPlace(this.daylight);
        this._surfHeight = Math.min(0.15 + 1.8 * queries.waves.deviation, 1);
        writeRow(rows, 2, linearColor.r, linearColor.g, linearColor.b, this._surfHeight);
        this._shallowness = 0.3 * 2 ** (-Math.max(levelAtEye - this.eye.y, 0) / clarity);
    }

    /** A place from -1 to 1 covers the ground. In an endless world it covers what is loaded round the camera. */
    private _writePlace(): void {
        const { space } = this._context.shading;
        const { originX, originZ, texelX, texelZ, windowCount, span } = this._fields.layout;
        const { column, row, finestWindow } = this._field.field;
        const coarsestStride = 2 ** (windowCount - 1);
        const reach = Math.min(WINDOW_REACH * coarsestStride, this._context.ground.chunks.viewDistance / texelX);
        const halfColumns = span ? span.columns / 2 : reach;
        const halfRows = span ? span.rows / 2 : reach;
        const middleColumn = span ? halfColumns : column;
        const middleRow = span ? halfRows : row;
        const { m } = space.toLocal;
        const perX = 1 / (halfColumns * texelX);
        const perZ = 1 / (halfRows * texelZ);
        writeRow(this._rows, 3, m[0] * perX, m[8] * perX, (m[12] - originX - middleColumn * texelX) * perX, this._shallowness);
        writeRow(this._rows, 4, m[2] * perZ, m[10] * perZ, (m[14] - originZ - middleRow * texelZ) * perZ, windowCount);

        // Every window repeats after this many of the finest texels, so whole repeats can be left out to keep precision.
        const period = WINDOW_SIZE * coarsestStride;
        const shiftX = period * Math.floor(middleColumn / period);
        const shiftZ = period * Math.floor(middleRow / period);
        const isUsable = space.isUpright && this._isShown;
        writeRow(this._fieldRows, 0, halfColumns, halfRows, middleColumn - shiftX, middleRow - shiftZ);
        writeRow(this._fieldRows, 1, column - shiftX, row - shiftZ, space.toWorld.m[13], isUsable ? finestWindow : windowCount);
    }
}
