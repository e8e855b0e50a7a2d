import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TerrainContext } from "../../terrain/plugin.js";

/** A change of height, as a share of the relief, that is too small to move the clouds and the snow line for. */
const IGNORED_CHANGE = 0.25;
const FRAMES_BETWEEN_CHECKS = 60;

/** How large a terrain is in the world, which sets the scale of its haze, clouds and snow. */
export class Extent {
    public readonly center = new Vector3();
    public bottom = 0;
    public top = 0;
    /** Metres across. For an endless world, that is twice its view distance. */
    public width = 0;
    /** How far from a camera an endless world ends. It is infinite for any other. */
    public viewDistance = Infinity;
    /** Where the terrain has a sea, its level. No snow lies below it, and the haze is thickest there. */
    public seaLevel: number | undefined;
    private _spaceRevision = -1;
    private _checkedFrame = 0;
    /** Whether the ground that was last measured had not finished loading, or has been generated again since. */
    private _isProvisional = true;

    public constructor(private readonly _context: TerrainContext) {
        _context.ground.events.afterChange.add(({ kind }) => {
            if (kind === "replaced") this._isProvisional = true;
        });
    }

    /** Follows the terrain's transform at once, and large changes to its ground within a second or so. */
    public refresh(): this {
        const { node, shading, ground, renderer } = this._context;
        const frame = node.getScene().getFrameId();
        const hasMoved = shading.space.revision !== this._spaceRevision;
        // The bounds of an endless world change as it streams, and the weather must not.
        const mayChange = ground.area !== undefined || this._isProvisional;
        const isDue = mayChange && frame - this._checkedFrame > FRAMES_BETWEEN_CHECKS;
        if (!hasMoved && !isDue) return this;
        const { min, max } = node.getBounds();
        this._spaceRevision = shading.space.revision;
        this._checkedFrame = frame;
        if (renderer.tree.isSettled && max.y > min.y) this._isProvisional = false;
        const change = Math.max(Math.abs(min.y - this.bottom), Math.abs(max.y - this.top));
        if (!hasMoved && change <= IGNORED_CHANGE * (this.top - this.bottom)) return this;
        Vector3.CenterToRef(min, max, this.center);
        this.bottom = min.y;
        this.top = max.y;
        this.viewDistance = ground.area ? Infinity : ground.chunks.viewDistance * shading.space.leastLevelScale;
        this.width = ground.area ? Math.max(max.x - min.x, max.z - min.z) : 2 * this.viewDistance;
        return this;
    }
}

const extents = new WeakMap<TerrainContext, Extent>();

export function extentOf(context: TerrainContext): Extent {
    if (!extents.has(context)) extents.set(context, new Extent(context));
    return extents.get(context)!.refresh();
}
