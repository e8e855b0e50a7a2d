// Solves the features that have changed, and then those that have read what has changed, until nothing is out of date. Each solution
// depends only on the ground and the neighbours that its solver is given. So the result is that of solving the whole list afresh.
import type { HeightLayer, StackedLayers } from "../../../core/heightfield/layers/heightLayer.js";
import type { LakeShore } from "../kinds/lake/lake.js";
import { watersMetBy } from "../kinds/river/joins.js";
import type { Spec } from "../model/featureKind.js";
import { differingPieces, isSameData } from "../model/sameData.js";
import {
    compareSolvingOrder,
    isFittedTo,
    isWater,
    solvedOf,
    unsolvedRecord,
    withShore,
    withSolution,
    type FeatureRecord,
} from "./featureRecord.js";
import type { RecordIndex } from "./recordIndex.js";
import { NO_READS, type SolveResult } from "./solveJobs.js";
import type { SolverClient } from "./solverClient.js";

const CIRCLE = "These rivers would flow into each other in a circle. Move the mouth of one of them.";

/** The ids of the features, and of the lakes' shores, whose solutions are out of date. */
export interface Stale {
    readonly features: Set<string>;
    readonly shores: Set<string>;
}

/** One pass that brings an index of records up to date. It changes the index as it goes, and can take that back. */
export class SolvingRound {
    /** The record that each changed feature had at the start. */
    public readonly before = new Map<string, FeatureRecord | undefined>();
    private readonly _stale: Stale;
    /** Stale features, the next to be solved last. It may also hold some that have been solved since. */
    private _queue: FeatureRecord[] = [];
    /** Features that have the solution of another spec. */
    private readonly _respecified = new Set<string>();

    /** Without a client, as on a mesh, there are only areas. */
    public constructor(
        private readonly _index: RecordIndex,
        private readonly _client: SolverClient | undefined,
        stale: Stale,
    ) {
        this._stale = { features: new Set(stale.features), shores: new Set(stale.shores) };
    }

    /** Gives a feature a spec and a place, or takes it out. Call it before `solveAsync`. */
    public change(id: string, wanted: { spec: Spec; place: number } | undefined): void {
        const old = this._index.get(id);
        if (old?.spec === wanted?.spec && old?.place === wanted?.place) return;
        // A feature that keeps its place keeps its old pieces for now, so that only those which differ will count as changed.
        const staysInPlace = old !== undefined && old.place === wanted?.place;
        const record = wanted && unsolvedRecord(id, wanted.spec, wanted.place);
        this._set(id, staysInPlace ? { ...old, spec: record!.spec, surroundings: record!.surroundings } : record);
        if (old) this._outdateNeighbours(old);
        if (old && !staysInPlace) this._outdateReaders(old, old.pieces.layers);
        if (!record) return;
        this._respecified.add(id);
        this._stale.features.add(id);
    }

    public async solveAsync(): Promise<void> {
        // A river's receivers follow from the specs, so those that a new spec may affect must be known before any is solved.
        for (const id of this._respecified) if (isWater(this._index.get(id)!)) this._outdateNeighbours(this._index.get(id)!);
        const stale = [...this._stale.features].flatMap((id) => this._index.get(id) ?? []);
        this._queue = stale.sort((a, b) => compareSolvingOrder(b, a));
        while (this._queue.length > 0) await this._solveIfStaleAsync(this._queue.pop()!.id);
        for (const id of this._stale.shores) if (this._index.get(id)) await this._solveShoreAsync(this._index.get(id)!);
    }

    public rollBack(): void {
        for (const [id, record] of this.before) this._index.set(id, record);
    }

    private async _solveIfStaleAsync(id: string): Promise<void> {
        if (!this._stale.features.delete(id)) return;
        const old = this._index.get(id)!;
        const { solution, refusal, reads } = await this._runSolverAsync(old);
        const isRespecified = this._respecified.delete(id);
        if (!isRespecified && isSameData(solution, old.solution)) return this._set(id, { ...old, refusal, reads });
        const record = { ...withSolution(old, solution, this._index.lattice), refusal, reads };
        this._set(id, record);
        if (record.spec.kind === "lake") this._stale.shores.add(id);
        // Those round the old layers of a feature with a new spec were marked when that was given.
        if (!isRespecified) this._outdateNeighbours(old, () => false);
        this._outdateNeighbours(record, (river) => this._receiversOf(river).includes(record));
        this._outdateReaders(record, old.pieces.layers, record.pieces.layers);
    }

    private async _runSolverAsync(record: FeatureRecord): Promise<SolveResult> {
        const { id, spec, place } = record;
        if (spec.kind === "area" || spec.kind === "stamp") return { solution: { warnings: [] }, reads: NO_READS };
        if (spec.kind === "river") {
            if (this._flowsInCircle(record)) return { refusal: CIRCLE, reads: NO_READS };
            for (const receiver of this._receiversOf(record)) await this._solveIfStaleAsync(receiver.id);
            // Solving its receivers has marked it again.
            this._stale.features.delete(id);
        }
        const neighbours =
            spec.kind === "river"
                ? this._receiversOf(record)
                : this._index.reachingInto(record).filter((other) => isNeighbour(record, other));
        const tributaries = spec.kind === "river" ? this._riversJoining(record).map((river) => river.spec) : undefined;
        const layersInTile = (key: number): StackedLayers => this._index.layersInTile(key, (other) => isFittedTo(record, other));
        return this._client!.solveAsync(
            { id, spec, neighbours: solvedOf(neighbours), tributaries },
            { hasSculpting: place > 0, layersInTile },
        );
    }

    private async _solveShoreAsync(lake: FeatureRecord): Promise<void> {
        const { id, spec, solution } = lake;
        if (!solution) return this._set(id, { ...withShore(lake, undefined), shoreReads: NO_READS });
        const rivers = this._riversJoining(lake);
        const view = { hasSculpting: true, layersInTile: (key: number) => this._index.layersInTile(key, () => true) };
        const result = await this._client!.solveAsync({ id, spec, solution, neighbours: solvedOf(rivers) }, view);
        const isSame = spec === (this.before.get(id) ?? lake).spec && isSameData(result.solution, lake.shore);
        const record = isSame ? lake : withShore(lake, result.solution as LakeShore | undefined);
        this._set(id, { ...record, refusal: result.refusal, shoreReads: result.reads });
    }

    /** The lakes and rivers that must be solved before a river. Other kinds have none. */
    private _receiversOf(record: FeatureRecord): FeatureRecord[] {
        if (record.spec.kind !== "river") return [];
        const waters = [...this._index.near(record).filter(isWater), record];
        waters.sort((a, b) => a.place - b.place);
        return watersMetBy(record, waters, this._index.lattice!);
    }

    /** The reverse of `_receiversOf`. */
    private _riversJoining(water: FeatureRecord): FeatureRecord[] {
        const { lattice } = this._index;
        const joins = (river: FeatureRecord): boolean => watersMetBy(river, [water], lattice!).length > 0;
        return this._index.near(water).filter((other) => other.spec.kind === "river" && joins(other));
    }

    private _flowsInCircle(river: FeatureRecord): boolean {
        const reached = new Set(this._receiversOf(river));
        for (const water of reached) for (const next of this._receiversOf(water)) reached.add(next);
        return reached.has(river);
    }

    /** Marks the features whose solvers are given this one. `isJoined` can rule out rivers that lie near but do not meet it. */
    private _outdateNeighbours(record: FeatureRecord, isJoined: (river: FeatureRecord) => boolean = () => true): void {
        if (record.spec.kind === "stamp") return;
        for (const other of this._index.reachedBy(record)) {
            const { kind } = other.spec;
            if (kind === "lake" && record.spec.kind === "river") this._stale.shores.add(other.id);
            if (kind === "river" ? isWater(record) && isJoined(other) : isNeighbour(other, record)) this._outdate(other);
        }
    }

    /** Marks the features and shores that have read ground where a feature's layers differ. */
    private _outdateReaders(record: FeatureRecord, before: readonly HeightLayer[], after: readonly HeightLayer[] = []): void {
        const boxes = differingPieces(before, after).map(({ box }) => box);
        if (boxes.length === 0) return;
        for (const reader of this._index.readersUnder(boxes)) if (isFittedTo(reader, record)) this._outdate(reader);
        for (const lake of this._index.shoreReadersUnder(boxes)) this._stale.shores.add(lake.id);
    }

    private _outdate(record: FeatureRecord): void {
        if (this._stale.features.has(record.id)) return;
        this._stale.features.add(record.id);
        const earlier = this._queue.findLastIndex((other) => compareSolvingOrder(other, record) > 0);
        this._queue.splice(earlier + 1, 0, record);
    }

    private _set(id: string, record: FeatureRecord | undefined): void {
        if (!this.before.has(id)) this.before.set(id, this._index.get(id));
        this._index.set(id, record);
        this._index.checkSize();
    }
}

/** Whether a feature that is no river is given another that lies near it. A stamp shows only in the ground. */
function isNeighbour(feature: FeatureRecord, other: FeatureRecord): boolean {
    return other.spec.kind !== "stamp" && isFittedTo(feature, other);
}
