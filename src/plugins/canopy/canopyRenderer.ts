import type { Engine } from "@babylonjs/core/Engines/engine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Subscriptions } from "../../babylon/subscriptions.js";
import type { GroundChange } from "../../core/groundChange.js";
import type { Point } from "../../core/point.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";
import { CanopyEffects, type CanopyState } from "./canopyEffects.js";
import { CanopyTexture } from "./canopyTexture.js";
import { FarCover } from "./farCover.js";
import type { Forest } from "./forest.js";
import { ShadowLevel } from "./shadowLevel.js";
import { ShadowPainter } from "./shadowPainter.js";
import { lookOf } from "./woodsLook.js";

/** Texels along a side of a shadow level, and each level's width in metres. */
const PRESETS = {
    default: { side: 704, widths: [880, 2200, 6000] },
    low: { side: 352, widths: [440, 1200, 3400] },
};
/** A level holds a whole terrain that is no wider than this share of it, since it fades out towards its edges. */
const USABLE_SHARE = 0.93;
/** Trees that are packed for the GPU in a frame, which takes about 0.1 ms. Where frames are slow, each packs more. */
const TREES_PER_FRAME = 5000;
const TREES_PER_MILLISECOND = 300;

/** Keeps the canopy's texture up to date round the first camera, and shows it. */
export class CanopyRenderer {
    private readonly _state: CanopyState;
    private readonly _levels: ShadowLevel[];
    private readonly _painter: ShadowPainter;
    private readonly _effects: CanopyEffects;
    private readonly _subscriptions = new Subscriptions();
    private readonly _sunlight = new Vector3();
    private _forests: readonly Forest[] = [];
    private _hasBaseHeight = false;
    private _hasCamera = false;
    private _tilesRevision = -1;
    private _frameId = -1;
    private _updatedAt = performance.now();

    public constructor(
        private readonly _context: TerrainContext,
        forests: readonly Forest[],
        public readonly preset: TerrainPreset,
    ) {
        const { node, ground } = _context;
        const scene = node.getScene();
        const { side, widths } = PRESETS[preset];
        const texture = new CanopyTexture(scene.getEngine() as Engine, side);
        const wholeWidth = ground.area ? Math.max(ground.area.width, ground.area.depth) / USABLE_SHARE : Infinity;
        // The coarsest level stays over a terrain that it can hold.
        const fitsWhole = wholeWidth <= 1.2 * widths[2];
        this._levels = [
            new ShadowLevel(widths[0], side),
            new ShadowLevel(widths[1], side),
            fitsWhole ? new ShadowLevel(Math.max(wholeWidth, widths[1]), side, ground.area) : new ShadowLevel(widths[2], side),
        ];
        this._painter = new ShadowPainter(scene, texture);
        const cover = ground.heights && new FarCover(_context, ground.heights, texture);
        this._state = { texture, cover, frames: this._painter.frames, eye: new Vector3(), look: lookOf(forests), baseHeight: 0 };
        this._effects = new CanopyEffects(_context, this._state);
        this.setForests(forests);
        scene.addIsReadyCheck(this._painter);
        this._subscriptions.defer(() => scene.removeIsReadyCheck(this._painter));
        this._subscriptions.add(scene.getEngine().onContextRestoredObservable, () => {
            this._painter.restore();
            this.setForests(this._forests);
        });
    }

    public get pending(): number {
        if (!this._hasCamera) return 0;
        let count = this._state.cover?.pending ?? 0;
        for (let level = 0; level < this._levels.length; level++) count += Number(this._levels[level].isBusy);
        return count;
    }

    public get bytes(): number {
        return this._state.texture.bytes + this._painter.bytes;
    }

    /** There must be at least one. */
    public setForests(forests: readonly Forest[]): void {
        this._forests = forests;
        this._state.look = lookOf(forests);
        this._state.cover?.setLayers(this._state.look.layers);
        for (const level of this._levels) level.reset();
    }

    /** Single trees follow by themselves, when scatter has placed them again. */
    public invalidate(change: GroundChange): void {
        this._state.cover?.invalidate(change);
    }

    public update(eye: Readonly<Point> | undefined): void {
        this._hasCamera = eye !== undefined;
        if (!eye) return;
        this._state.eye.set(eye.x, eye.y, eye.z);
        this._state.cover?.update(eye);
        this._listTrees(eye);
        // While nothing is rendered, the terrain calls this from a timer.
        const frameId = this._context.node.getScene().getFrameId();
        if (frameId !== this._frameId && this._painter.isReady()) this._draw();
        this._frameId = frameId;
    }

    public dispose(): void {
        this._subscriptions.dispose();
        this._effects.dispose();
        this._state.cover?.dispose();
        this._painter.dispose();
        this._state.texture.dispose();
    }

    private _listTrees(eye: Readonly<Point>): void {
        const { _forests: forests, _levels: levels } = this;
        let revision = 0;
        let isPlacing = false;
        for (let index = 0; index < forests.length; index++) {
            const forest = forests[index];
            revision += forest.placed.revision;
            isPlacing ||= forest.isPlacing();
            if (!this._hasBaseHeight) this._takeBaseHeight(forest);
        }

        const now = performance.now();
        let budget = Math.max(TREES_PER_FRAME, TREES_PER_MILLISECOND * (now - this._updatedAt));
        this._updatedAt = now;
        for (let level = 0; level < levels.length; level++) {
            if (revision !== this._tilesRevision) levels[level].noteChange();
            levels[level].follow(eye, forests, isPlacing, this._state.baseHeight);
            budget = levels[level].pack(budget);
        }
        this._tilesRevision = revision;
    }

    /** Half floats are precise only near 0, so heights are measured from the foot of one of the first trees. */
    private _takeBaseHeight({ placed }: Forest): void {
        placed.tiles[0]?.forEachObject((_x, y) => {
            this._state.baseHeight = y;
            this._hasBaseHeight = true;
        });
    }

    private _draw(): void {
        const { shadows, space } = this._context.shading;
        for (let index = 0; index < this._levels.length; index++) {
            const level = this._levels[index];
            if (level.ready) this._painter.setTrees(index, level.ready);
            level.ready = undefined;
        }
        // With no sun, the levels are drawn only for the forest floor.
        space.vectorToLocal(shadows?.generator._readDirection() ?? Vector3.DownReadOnly, this._sunlight);
        this._painter.draw(this._sunlight.normalize());
    }
}
