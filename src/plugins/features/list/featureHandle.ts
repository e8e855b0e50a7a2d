import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { checkNumber } from "../../../core/settings.js";
import { TerrainError } from "../../../core/terrainError.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { copyOptions, queueCallAsync } from "../featureCall.js";
import { KINDS } from "../kinds/kinds.js";
import type { FeatureFrame, FeatureKindName } from "../model/featureKind.js";
import type { FeatureOptions } from "../model/featureOptions.js";
import type { TerrainFeature } from "../model/terrainFeature.js";
import type { FeatureRecord } from "../solving/featureRecord.js";
import { MeasuredLine } from "./measuredLine.js";
import { frameOf, worldMatrixOf } from "./frame.js";
import { describeFeature, type FeatureData, type ListEntry } from "./listEntry.js";

/** What the getters have worked out in the world. It is dropped when the feature or the terrain's transform changes. */
interface InWorld {
    readonly revision: number;
    readonly frame: FeatureFrame;
    options?: FeatureOptions;
    line?: MeasuredLine;
}

/** The object that a user holds. It describes the feature as the ground shows it, and queues the calls that change it. */
export class FeatureHandle implements TerrainFeature {
    public readonly kind: FeatureKindName;
    /** Undefined while it is removed. */
    #entry: ListEntry | undefined;
    /** Undefined while it is removed or hidden. */
    #record: FeatureRecord | undefined;
    /** It outlasts the entry, so that a removed feature still has its options. */
    #data: FeatureData;
    #inWorld: InWorld | undefined;
    // The fields are private at run time too, so that a feature can be logged and compared without the whole terrain.
    readonly #context: TerrainContext;

    public constructor(
        public readonly id: string,
        data: FeatureData,
        context: TerrainContext,
    ) {
        this.kind = data.spec.kind;
        this.#data = data;
        this.#context = context;
        // Frameworks leave a frozen object out of their reactive state. Private fields could not be read through their proxies.
        Object.freeze(this);
    }

    public get entry(): ListEntry | undefined {
        return this.#entry;
    }

    public get record(): FeatureRecord | undefined {
        return this.#record;
    }

    public get isRemoved(): boolean {
        return this.#entry === undefined;
    }

    public get options(): FeatureOptions {
        const inWorld = this.#readInWorld();
        inWorld.options ??= describeFeature(this.#data, worldMatrixOf(this.#context), this.#context) as unknown as FeatureOptions;
        return inWorld.options;
    }

    public get warnings(): string[] {
        const { refusal, solution, shore } = this.#record ?? {};
        return refusal ? [refusal] : [...new Set([...(solution?.warnings ?? []), ...(shore?.warnings ?? [])])];
    }

    public get length(): number | undefined {
        return this.#readLine()?.length;
    }

    public get bridges(): { from: number; to: number }[] {
        const { spec, solution } = this.#record ?? {};
        return (solution && KINDS[this.kind]!.bridgesOf?.(spec!, solution)) ?? [];
    }

    public get level(): number | undefined {
        return this.kind === "lake" ? this.#readHeight() : undefined;
    }

    public get y(): number | undefined {
        return this.kind === "site" ? this.#readHeight() : undefined;
    }

    public getPointAt(share: number): Vector3 {
        checkNumber("share", share, 0, 1);
        const line = this.#readLine();
        if (line) return Vector3.FromArray(line.pointAt(share));
        if (!KINDS[this.kind]!.centreLineOf) throw new TerrainError("Only a road or a river has a centre line.");
        throw new TerrainError(`The feature "${this.id}" has no centre line, since it is hidden or has been removed.`);
    }

    public async updateAsync(options: Partial<FeatureOptions>): Promise<void> {
        await queueCallAsync(this.#context.node, { does: "update", feature: this, options: copyOptions(options) });
    }

    public async removeAsync(): Promise<void> {
        await queueCallAsync(this.#context.node, { does: "remove", feature: this });
    }

    public async moveAsync(index: number): Promise<void> {
        await queueCallAsync(this.#context.node, { does: "move", feature: this, index });
    }

    /** The plugin calls this once the ground shows a new state. */
    public show(entry: ListEntry | undefined, record: FeatureRecord | undefined): void {
        const options = entry === this.#entry ? this.#inWorld?.options : undefined;
        this.#inWorld &&= { ...this.#inWorld, options, line: undefined };
        this.#entry = entry;
        this.#record = record;
        this.#data = entry ?? this.#data;
    }

    #readInWorld(): InWorld {
        const { space } = this.#context.shading;
        space.refresh();
        if (this.#inWorld?.revision !== space.revision)
            this.#inWorld = { revision: space.revision, frame: frameOf(this.#context, worldMatrixOf(this.#context)) };
        return this.#inWorld;
    }

    #readLine(): MeasuredLine | undefined {
        const { spec, solution } = this.#record ?? {};
        const kind = KINDS[this.kind]!;
        if (!solution || !kind.centreLineOf) return undefined;
        const inWorld = this.#readInWorld();
        inWorld.line ??= new MeasuredLine(kind.centreLineOf(spec!, solution), inWorld.frame);
        return inWorld.line;
    }

    #readHeight(): number | undefined {
        const { spec, solution, shore } = this.#record ?? {};
        const y = shore?.level ?? (solution && KINDS[this.kind]!.levelOf?.(spec!, solution));
        if (y === undefined) return undefined;
        return this.#readInWorld().frame.toWorld({ x: 0, y, z: 0 }).y;
    }
}
