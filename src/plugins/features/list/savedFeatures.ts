// The features' part of a save. It holds each feature's spec and solution, so that opening it solves nothing.
import type { Lattice } from "../../../core/heightfield/lattice.js";
import type { PluginReading, TerrainContext } from "../../../terrain/plugin.js";
import type { StampImage } from "../../editing/stampImage.js";
import { check } from "../../../core/savedChecks.js";
import { KINDS } from "../kinds/kinds.js";
import type { LakeShore } from "../kinds/lake/lake.js";
import { checkSavedShore } from "../kinds/lake/shore.js";
import type { StampSpec } from "../kinds/stamp/stamp.js";
import type { Solution, Spec } from "../model/featureKind.js";
import { isSameData } from "../model/sameData.js";
import { unsolvedRecord, withShore, withSolution, type FeatureRecord } from "../solving/featureRecord.js";
import { NO_READS, type TileReads } from "../solving/solveJobs.js";
import { canSourceChange } from "../solving/sourceCheck.js";
import { spreadPlaces } from "./featureOrder.js";
import { checkKind, checkLabels, MAX_FEATURES, type ListEntry } from "./listEntry.js";
import { adoptImage, ImageWriter, withResolvedUrls, type SavedImage } from "./savedImages.js";
import { ReadsReader, writeReads, type SavedReads } from "./savedReads.js";

interface SavedFeature {
    id: string;
    name?: string;
    /** Left out if true. */
    isEnabled?: boolean;
    /** A stamp's `image` is an index into the save's images. */
    spec: Spec & { image?: number };
    /** Left out if the feature is hidden, or was waiting to be solved. */
    solution?: Solution;
    /** How many of the save's tiles the solution depends on. The shore's follow them. */
    tileCount?: number;
    shore?: LakeShore;
    shoreTileCount?: number;
}

export interface SavedFeatures {
    /** The grid that the solutions are for. */
    lattice?: Lattice;
    sculptingIndex: number;
    features: SavedFeature[];
    reads: SavedReads;
    images?: SavedImage[];
}

/** A feature, with as much of its record as is up to date. */
export interface FeatureState {
    readonly id: string;
    readonly entry: ListEntry;
    readonly record: FeatureRecord | undefined;
}

/** `states` are in the order of the list. */
export function writeFeatures(states: readonly FeatureState[], context: TerrainContext): SavedFeatures {
    const writer = new ImageWriter(context.node.getScene().useRightHandedSystem);
    const allReads: TileReads[] = [];
    const features = states.map(({ id, entry: { name, isEnabled, spec }, record }): SavedFeature => {
        const savedSpec = spec.kind === "stamp" ? { ...spec, image: writer.indexOf((spec as StampSpec).image) } : spec;
        const unsolved = { id, name, isEnabled: isEnabled ? undefined : false, spec: savedSpec };
        if (!record?.solution) return unsolved;
        const { solution, reads, shore, shoreReads } = record;
        allReads.push(reads, shore ? shoreReads : NO_READS);
        return { ...unsolved, solution, tileCount: reads.keys.length, shore, shoreTileCount: shore && shoreReads.keys.length };
    });
    return {
        lattice: context.ground.heights?.lattice,
        sculptingIndex: states.filter(({ entry }) => entry.place < 0).length,
        features,
        reads: writeReads(allReads, canSourceChange(context)),
        images: writer.images.length > 0 ? writer.images : undefined,
    };
}

/** Checks the outline of a save's data, and resolves its URLs. The features themselves are checked once there is ground. */
export function readOutline(data: unknown, { resolveUrl }: PluginReading): SavedFeatures {
    const saved = Object(data) as SavedFeatures;
    const { features, sculptingIndex, images = [] } = saved;
    check(Array.isArray(features) && features.length <= MAX_FEATURES, "features");
    check(Number.isInteger(sculptingIndex) && sculptingIndex >= 0 && sculptingIndex <= features.length, "features");
    check(Array.isArray(images) && images.length <= features.length, "stamps' images");
    return { ...saved, images: images.map((image) => withResolvedUrls(image, resolveUrl)) };
}

/** Checks the features of a save, which may come from anyone, and gives them one at a time so that their cost can be counted. */
export function* readFeatures(
    saved: SavedFeatures,
    images: readonly StampImage[],
    context: TerrainContext,
): Generator<FeatureState> {
    const { features, sculptingIndex, lattice } = saved;
    for (const image of images) adoptImage(image, context.node.getScene().useRightHandedSystem);
    const places = spreadPlaces(features.length, sculptingIndex);
    const isSameGrid = isSameData(lattice, context.ground.heights?.lattice);
    const reader = new ReadsReader(saved.reads);
    const ids = new Set<string>();
    for (const [index, feature] of features.entries()) {
        const { id, name, isEnabled = true, spec, solution } = Object(feature) as SavedFeature;
        checkKind(spec?.kind, context);
        checkLabels(name, isEnabled);
        check(typeof id === "string" && id === `${spec.kind}-${numberOfId(id)}` && !ids.has(id), "features' ids");
        ids.add(id);
        const ownSpec = spec.kind === "stamp" ? { ...spec, image: images[Number(spec.image)] } : spec;
        const isSolved = isEnabled && isSameGrid && solution !== undefined;
        if (isSolved) checkWarnings(solution);
        KINDS[spec.kind]!.checkSaved(ownSpec, isSolved ? solution : undefined, context.ground.heights?.lattice);
        const entry = { name, isEnabled, spec: ownSpec, place: places[index] };
        yield { id, entry, record: isSolved ? readRecord(feature, entry, reader, context) : undefined };
    }
}

/** The number that an id ends in, or 0. */
export function numberOfId(id: string): number {
    return Number(/-(\d{1,12})$/.exec(id)?.[1] ?? 0);
}

function readRecord(
    saved: SavedFeature,
    { spec, place }: ListEntry,
    reader: ReadsReader,
    { ground }: TerrainContext,
): FeatureRecord {
    const { id, solution, shore } = saved;
    const solved = withSolution(unsolvedRecord(id, spec, place), solution, ground.heights?.lattice);
    const record = { ...solved, reads: reader.take(saved.tileCount) };
    if (spec.kind !== "lake" || shore === undefined) return record;
    checkWarnings(shore);
    checkSavedShore(shore, ground.heights!.lattice);
    return { ...withShore(record, shore), shoreReads: reader.take(saved.shoreTileCount) };
}

function checkWarnings(solution: Solution | undefined): void {
    const warnings: unknown = solution?.warnings;
    check(Array.isArray(warnings) && warnings.every((warning) => typeof warning === "string"), "features' warnings");
}
