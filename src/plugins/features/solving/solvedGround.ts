// The shown features, solved, and what they do to the terrain's heights, soils and water.
import type { Extent } from "../../../core/box.js";
import { TerrainError } from "../../../core/terrainError.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import type { LakeWithShore } from "../kinds/lake/lake.js";
import type { SolvedRiver } from "../kinds/river/river.js";
import { MarkSet } from "../marks/markSet.js";
import type { Spec } from "../model/featureKind.js";
import { LayerStack, type LayerChange } from "../stack/layerStack.js";
import { UnseenChunks } from "../stack/unseenChunks.js";
import { InlandWater } from "../water/inlandWater.js";
import { isWater, type FeatureRecord } from "./featureRecord.js";
import { RecordIndex } from "./recordIndex.js";
import { SolverClient } from "./solverClient.js";
import { SolvingRound, type Stale } from "./solvingRound.js";
import { SourceCheck } from "./sourceCheck.js";

/** By id, the spec and place of each feature that is to change, or undefined for one that is to go. */
export type WantedChanges = ReadonlyMap<string, { spec: Spec; place: number } | undefined>;

/** By id, the record that each changed feature had before. */
type OldRecords = ReadonlyMap<string, FeatureRecord | undefined>;

export class SolvedGround {
    public readonly records: RecordIndex;
    /** It is emptied only once the new solutions show. */
    public readonly stale: Stale = { features: new Set(), shores: new Set() };
    /** Undefined on ground that is no heightfield. */
    public readonly unseen: UnseenChunks | undefined;
    /** Undefined, like the next two, on ground that is no heightfield. */
    private readonly _stack: LayerStack | undefined;
    private readonly _client: SolverClient | undefined;
    private readonly _sourceCheck: SourceCheck | undefined;
    private readonly _marks: MarkSet;
    private readonly _water: InlandWater;
    private readonly _waters = new Map<string, FeatureRecord>();
    private _isUpdating = false;

    public constructor(private readonly _context: TerrainContext) {
        const { heights } = _context.ground;
        this.records = new RecordIndex(heights?.lattice);
        this._stack = heights && new LayerStack(_context);
        this._client = this._stack && new SolverClient(_context, this._stack);
        const onSourceChanged = (): void => void _context.edits.runAsync(() => this.outdateAll()).catch(() => {});
        this._sourceCheck = this._stack && new SourceCheck(_context, this._stack, onSourceChanged);
        this.unseen = heights && new UnseenChunks(_context);
        this._marks = new MarkSet(_context);
        this._water = new InlandWater(_context);
    }

    public get isStale(): boolean {
        return this.stale.features.size + this.stale.shores.size > 0;
    }

    public get bytes(): number {
        return this._stack?.bytes ?? 0;
    }

    /** Takes a record from a save. `showRestoredAsync` must follow the last one. */
    public restore(record: FeatureRecord): void {
        this.records.set(record.id, record);
        this.records.checkSize();
        this._sourceCheck?.expect(record);
        if (!record.solution) this.stale.features.add(record.id);
        if (record.spec.kind === "lake" && !record.shore) this.stale.shores.add(record.id);
    }

    /** Shows the saved solutions, and marks them as stale if the source has changed. With `isLate`, chunks may have been built. */
    public async showRestoredAsync(isLate: boolean): Promise<void> {
        const added = new Map([...this.records.all].map(({ id }) => [id, undefined]));
        this._isUpdating = true;
        if (isLate) await this._stack?.setLayersAsync(this._layerChanges(added));
        else this._stack?.restore(this._layerChanges(added));
        this._showMarksAndWater(added);
        const composing = isLate ? undefined : this._context.restoring;
        const [hasChanged] = await Promise.all([this._sourceCheck?.differsAtOpeningAsync(), composing]);
        this._isUpdating = false;
        if (hasChanged) this.outdateAll();
    }

    /** The source has changed. */
    public outdateAll(): void {
        this._client?.forgetSource();
        this._sourceCheck?.forget();
        for (const { id, spec } of this.records.all) {
            if (spec.kind !== "area") this.stale.features.add(id);
            if (spec.kind === "lake") this.stale.shores.add(id);
        }
    }

    /** Heights have changed in these boxes. Unless the features did that themselves, it was the sculpting. */
    public outdateUnder(boxes: readonly Extent[]): void {
        if (this._isUpdating || !this._stack) return;
        for (const { id, place } of this.records.readersUnder(boxes)) if (place > 0) this.stale.features.add(id);
        for (const { id } of this.records.shoreReadersUnder(boxes)) this.stale.shores.add(id);
    }

    /**
     * Makes the changes, solves all that is stale, and resolves to the ids of the changed records when queries show them. If it
     * rejects, nothing has changed. With `isStrict`, it does so when a solver refuses one of the given features.
     */
    public async updateAsync(changes: WantedChanges, isStrict: boolean): Promise<Iterable<string>> {
        const round = new SolvingRound(this.records, this._client, this.stale);
        this._isUpdating = true;
        try {
            for (const [id, wanted] of changes) round.change(id, wanted);
            await round.solveAsync();
            for (const id of isStrict ? changes.keys() : []) {
                const refusal = round.before.has(id) && this.records.get(id)?.refusal;
                if (refusal) throw new TerrainError(refusal);
            }
            const layers = this._layerChanges(round.before);
            const showLayers = await this._stack?.prepareLayersAsync(layers);
            this._context.lifetime.throwIfAborted();
            this.unseen?.startWaiting();
            showLayers?.();
        } catch (error) {
            round.rollBack();
            throw error;
        } finally {
            this._isUpdating = false;
        }
        this.stale.features.clear();
        this.stale.shores.clear();
        this._showMarksAndWater(round.before);
        return round.before.keys();
    }

    public dispose(): void {
        this._water.dispose();
    }

    private _layerChanges(before: OldRecords): LayerChange[] {
        return [...before].flatMap(([id, old]) => {
            const record = this.records.get(id);
            const layers = record?.pieces.layers ?? [];
            const isSame = old?.pieces === record?.pieces && old?.place === record?.place;
            if (isSame || layers.length + (old?.pieces.layers.length ?? 0) === 0) return [];
            return [{ id, place: (record ?? old)!.place, layers }];
        });
    }

    private _showMarksAndWater(before: OldRecords): void {
        let hasWaterChanged = false;
        const marks = [...before].flatMap(([id, old]) => {
            const record = this.records.get(id);
            const either = record ?? old;
            const isSame = old?.pieces === record?.pieces && old?.shore === record?.shore && old?.place === record?.place;
            if (!either || isSame) return [];
            hasWaterChanged ||= isWater(either);
            if (record?.solution && isWater(record)) this._waters.set(id, record);
            else this._waters.delete(id);
            return [{ id, place: either.place, marks: record ? [...record.pieces.marks, ...record.shoreMarks] : [] }];
        });
        if (marks.length > 0) this._marks.setMarks(marks);
        if (!hasWaterChanged) return;
        const waters = [...this._waters.values()].sort((a, b) => a.place - b.place);
        const lakes = waters.filter(({ shore }) => shore);
        const rivers = waters.filter(({ spec }) => spec.kind === "river");
        this._water.setWaters(lakes as unknown as LakeWithShore[], rivers as unknown as SolvedRiver[]);
    }
}
