// What the Inspector selects: one entry of a terrain's list. The Inspector would offer to edit a `name` or an `id`, so they have none.
import type { TerrainFeature } from "../../plugins/features/model/terrainFeature.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import { LiveEdit } from "./liveEdit.js";
import { deletePoint, LEAST_POINTS, pointsOf, type Changes } from "./shapes.js";

/** A feature, or the sculpting. */
export abstract class ListItem {
    /** Why the last change was refused. It is empty if that was made. */
    public refusal = "";

    public constructor(public readonly terrain: TerrainSystem) {}

    public abstract get label(): string;

    public get warnings(): string[] {
        return this.refusal ? [this.refusal] : [];
    }

    /** Makes a change, and keeps the reason if it is refused. */
    public async tryAsync(change: () => Promise<unknown>): Promise<void> {
        try {
            await change();
            this.refusal = "";
        } catch (error) {
            this.refusal = (error as Error).message;
        }
    }

    /** Moves it to an index among all the entries, the sculpting included. */
    public abstract moveAsync(place: number): Promise<void>;
}

export class SculptingItem extends ListItem {
    public get label(): string {
        return "Sculpting";
    }

    public moveAsync(place: number): Promise<void> {
        return this.terrain.moveSculptingAsync(place);
    }
}

export class FeatureItem extends ListItem {
    private _selectedPoint: number | undefined;
    private _edit: LiveEdit | undefined;
    /** How many of the changes that were made through this item the ground has yet to show. */
    private _pendingCount = 0;

    public constructor(
        terrain: TerrainSystem,
        public readonly feature: TerrainFeature,
    ) {
        super(terrain);
    }

    public get label(): string {
        return this.feature.options.name || this.feature.id;
    }

    public override get warnings(): string[] {
        return [...super.warnings, ...this.feature.warnings];
    }

    public get isHidden(): boolean {
        return this.feature.options.isEnabled === false;
    }

    /** The index of the point that has the gizmo. Undo may take that point away. */
    public get selectedPoint(): number | undefined {
        const index = this._selectedPoint;
        return index !== undefined && index < pointsOf(this.feature.options).length ? index : undefined;
    }

    public set selectedPoint(index: number | undefined) {
        this._selectedPoint = index;
    }

    /** Every change until `finishAsync` belongs to one step of undo. */
    public change(changes: Changes, context: TerrainContext): void {
        this._edit ??= new LiveEdit(context, this.feature, (refusal) => {
            this.refusal = refusal;
        });
        this._edit.send(changes);
    }

    /** With `isCancelled`, the changes are taken back. */
    public async finishAsync(isCancelled = false): Promise<void> {
        const edit = this._edit;
        this._edit = undefined;
        if (edit) await this._countAsync(isCancelled ? edit.cancelAsync() : edit.finishAsync());
    }

    /** Makes one change as a step of its own. */
    public updateAsync(changes: Changes): Promise<void> {
        return this._countAsync(this.tryAsync(() => this.feature.updateAsync(changes)));
    }

    public removeAsync(): Promise<void> {
        return this.tryAsync(() => this.feature.removeAsync());
    }

    /** Deletes the selected point or, with none selected, the feature. */
    public async deleteSelectedAsync(): Promise<void> {
        // A point that has just been added is not in the options yet, so the wrong one, or the whole feature, would go.
        if (this._pendingCount > 0) return;
        const index = this.selectedPoint;
        await (index === undefined ? this.removeAsync() : this.deletePointAsync(index));
    }

    public async deletePointAsync(index: number): Promise<void> {
        const { kind, options } = this.feature;
        if (pointsOf(options).length <= LEAST_POINTS[kind]) {
            this.refusal = `This ${kind} needs at least ${LEAST_POINTS[kind]} points.`;
            return;
        }
        await this.updateAsync(deletePoint(options, index));
        // A point stays selected, so that a second Delete does not remove the whole feature.
        if (!this.refusal) this.selectedPoint = Math.max(index - 1, 0);
    }

    public async moveAsync(place: number): Promise<void> {
        const { terrain, feature } = this;
        const othersUnder = terrain.sculptingIndex - Number(terrain.features.indexOf(feature) < terrain.sculptingIndex);
        const endsUnder = place <= othersUnder;
        // An index in `features` cannot say on which side of the sculpting a feature next to it lies.
        terrain.beginStroke();
        try {
            await feature.moveAsync(endsUnder ? place : place - 1);
            const sculptingIndex = othersUnder + Number(endsUnder);
            if (terrain.sculptingIndex !== sculptingIndex) await terrain.moveSculptingAsync(sculptingIndex);
        } finally {
            terrain.endStroke();
        }
    }

    private async _countAsync(change: Promise<void>): Promise<void> {
        this._pendingCount++;
        await change;
        this._pendingCount--;
    }
}

/** Gives the same item for the same entry each time, since the Inspector tells them apart by identity. */
export class ItemList {
    private readonly _features = new WeakMap<TerrainFeature, FeatureItem>();
    private readonly _sculptings = new WeakMap<TerrainSystem, SculptingItem>();

    public itemOf(terrain: TerrainSystem, feature: TerrainFeature): FeatureItem {
        if (!this._features.has(feature)) this._features.set(feature, new FeatureItem(terrain, feature));
        return this._features.get(feature)!;
    }

    /** In the order of the list. It is empty for a terrain with no features. */
    public itemsOf(terrain: TerrainSystem): ListItem[] {
        if (!terrain.isLoaded || terrain.isDisposed() || terrain.features.length === 0) return [];
        if (!this._sculptings.has(terrain)) this._sculptings.set(terrain, new SculptingItem(terrain));
        const items: ListItem[] = terrain.features.map((feature) => this.itemOf(terrain, feature));
        return items.toSpliced(terrain.sculptingIndex, 0, this._sculptings.get(terrain)!);
    }
}
