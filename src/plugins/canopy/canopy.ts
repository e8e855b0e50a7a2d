// What woods do to the ground: their shadows beyond the cascades, the forest floor, and their colour where no tree is drawn.
// It has no options, and nothing to save, since it follows the scatter layers.
import type { GroundChange } from "../../core/groundChange.js";
import type { Point } from "../../core/point.js";
import { canDraw } from "../../scene/canDraw.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import { CanopyRenderer } from "./canopyRenderer.js";
import type { Forest } from "./forest.js";

/** Gives a layer as a forest while it is to be shown. It gives the same object until the forest has changed. */
export type ForestSource = () => Forest | undefined;

export class Canopy implements TerrainPlugin {
    private _sources: { read: ForestSource; shown?: Forest }[] = [];
    private _renderer: CanopyRenderer | undefined;

    public constructor(private readonly _context: TerrainContext) {}

    public get pending(): number {
        return this._renderer?.pending ?? 0;
    }

    public get bytes(): number {
        return this._renderer?.bytes ?? 0;
    }

    /** Returns the call that removes the forest again. */
    public add(read: ForestSource): () => void {
        const scene = this._context.node.getScene();
        const caps = scene.getEngine().getCaps();
        if (canDraw(scene) && caps.textureHalfFloatRender) this._sources.push({ read });
        return () => {
            this._sources = this._sources.filter((source) => source.read !== read);
            this._showForests();
        };
    }

    public update(views: readonly Readonly<Point>[]): void {
        let hasChanged = false;
        for (let index = 0; index < this._sources.length; index++) {
            const source = this._sources[index];
            const forest = source.read();
            hasChanged ||= forest !== source.shown;
            source.shown = forest;
        }
        if (hasChanged) this._showForests();
        this._renderer?.update(this._context.node.isEnabled() ? views[0] : undefined);
    }

    public afterChange(change: GroundChange): void {
        this._renderer?.invalidate(change);
    }

    public dispose(): void {
        this._sources = [];
        this._showForests();
    }

    private _showForests(): void {
        const forests = this._sources.flatMap(({ shown }) => shown ?? []);
        const preset = forests.every((forest) => forest.preset === "low") ? "low" : "default";
        if (forests.length > 0 && this._renderer?.preset === preset) return this._renderer.setForests(forests);
        this._renderer?.dispose();
        this._renderer = undefined;
        if (forests.length > 0) this._renderer = new CanopyRenderer(this._context, forests, preset);
    }
}

export const CanopyPlugin: PluginType<Canopy> = {
    name: "terrain.canopy",
    create: (context) => new Canopy(context),
};
