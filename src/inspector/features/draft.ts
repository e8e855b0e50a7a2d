// A feature that is being laid. Nothing is added to the terrain until it is finished, so laying it is one step of undo.
import type { Ray } from "@babylonjs/core/Culling/ray.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { StampImage } from "../../plugins/editing/stampImage.js";
import type { FeatureOptions } from "../../plugins/features/model/featureOptions.js";
import type { TerrainFeature } from "../../plugins/features/model/terrainFeature.js";
import "../../plugins/features/index.js";
import "../../plugins/water/index.js";
import { HANDLE_REACH } from "./handles.js";
import { outlineOfLine, outlineOfPolygon, type Outline } from "./outline.js";
import { COLORS, type Drawing } from "./overlay.js";
import type { ScreenView } from "./screenView.js";
import { isLine, isPolygon, LEAST_POINTS, type Kind } from "./shapes.js";
import type { ShownGround } from "./shownGround.js";
import { cornersOf, resizeImage, sizeOfImage, type StampSize } from "./stamps.js";

/** What the Tools pane asks for before a feature is laid. It is kept from one feature to the next. */
export interface DraftSettings {
    areaName: string;
    stamp?: { name: string; image: StampImage };
    stampWidth: number;
    stampHeight: number;
}

export class Draft {
    /** Why it could not be added. */
    public refusal = "";
    public isAdding = false;
    private readonly _points: Vector3[] = [];
    /** The ground under the pointer. */
    private _next: Vector3 | undefined;
    private _drawn: { view: ScreenView; drawing: Drawing } | undefined;

    public constructor(
        public readonly kind: Kind,
        public readonly ground: ShownGround,
        private readonly _settings: DraftSettings,
    ) {}

    public get pointCount(): number {
        return this._points.length;
    }

    public hover(ray: Ray): void {
        this._next = this.ground.raycast(ray);
        this._drawn = undefined;
    }

    /** Adds the point that was clicked. Returns true if the click finishes the feature. */
    public click(ray: Ray, view: ScreenView, isDouble: boolean): boolean {
        if (this.isAdding) return false;
        const points = this._points;
        const isOn = (point: Vector3 | undefined): boolean =>
            point !== undefined && view.pixelsBetween(point, view.projectRay(ray)) <= HANDLE_REACH / 2;
        const isComplete = points.length >= LEAST_POINTS[this.kind];
        if (LEAST_POINTS[this.kind] === 1) points.length = 0;
        else if (isDouble || isOn(points.at(-1)) || (isPolygon(this.kind) && isOn(points[0]))) return isComplete;
        if (this.kind === "road" && points.length >= 3 && isOn(points[0])) {
            points.push(points[0]);
            return true;
        }
        this.hover(ray);
        if (!this._next) return false;
        points.push(this._next);
        this._next = undefined;
        this.refusal = "";
        return LEAST_POINTS[this.kind] === 1;
    }

    /** Returns false if there was no point to take back. */
    public takeBack(): boolean {
        this._drawn = undefined;
        this.refusal = "";
        return !this.isAdding && this._points.pop() !== undefined;
    }

    /** Adds the feature. If it is refused, the points stay, so that they can be corrected. */
    public async addAsync(): Promise<TerrainFeature | undefined> {
        const terrain = this.ground.context.node;
        if (this.isAdding) return undefined;
        this.refusal = this._findLack();
        if (this.refusal) return undefined;
        this.isAdding = true;
        try {
            const feature = await terrain.addFeatureAsync(this._readOptions());
            const holdsWater = this.kind === "lake" || this.kind === "river";
            // The feature is there even if its water cannot be drawn.
            if (holdsWater && !terrain.water) await terrain.addWaterAsync({ sea: false }).catch(this.ground.context.onError);
            return feature;
        } catch (error) {
            this.refusal = (error as Error).message;
            return undefined;
        } finally {
            this.isAdding = false;
            this._drawn = undefined;
        }
    }

    public drawingFor(view: ScreenView): Drawing {
        if (this._drawn?.view.equals(view)) return this._drawn.drawing;
        const points = this._next && !this.isAdding ? [...this._points, this._next] : this._points;
        const color = this.refusal ? COLORS.refused : COLORS.line;
        const drawing = {
            lines: [{ points: this._outlineOf(points)?.line ?? [], color, width: 2.5 }],
            dots: points.map((position) => ({ position, color: position === this._next ? color : COLORS.point, radius: 5 })),
        };
        this._drawn = { view, drawing };
        return drawing;
    }

    private _findLack(): string {
        if (this.kind === "stamp" && !this._settings.stamp) return "Choose the stamp's heightmap first.";
        const lacking = LEAST_POINTS[this.kind] - this._points.length;
        return lacking > 0 ? `Click on the ground for ${lacking} more ${lacking === 1 ? "point" : "points"}.` : "";
    }

    /** The stamp keeps the proportions of its file. */
    private _stampSize(): StampSize {
        const { stamp, stampWidth, stampHeight } = this._settings;
        const { width, depth } = stamp ? sizeOfImage(stamp.image) : { width: 1, depth: 1 };
        return { width: stampWidth, depth: (stampWidth * depth) / width, height: stampHeight };
    }

    private _outlineOf(clicked: Vector3[]): Outline | undefined {
        if (clicked.length === 0 || this.kind === "lake") return undefined;
        if (this.kind === "stamp") return outlineOfPolygon(cornersOf(clicked.at(-1)!, this._stampSize()), this.ground);
        const points = clicked.map(({ x, z }) => ({ x, z }));
        return isLine(this.kind) ? outlineOfLine(points, this.ground) : outlineOfPolygon(points, this.ground);
    }

    private _readOptions(): FeatureOptions {
        const { kind } = this;
        const { areaName, stamp } = this._settings;
        const points = this._points.map(({ x, z }) => ({ x, z }));
        if (kind === "area") return { kind, points, name: areaName };
        if (kind === "lake") return { kind, center: points[0] };
        if (kind !== "stamp") return { kind, points };
        const heightmap = resizeImage(stamp!.image, this._stampSize(), this.ground.context.node.getScene());
        return { kind, heightmap, center: this._points[0], name: stamp!.name };
    }
}
