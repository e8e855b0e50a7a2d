// One feature in the list, and how options become one.
import { checkChoice, describe } from "../../../core/settings.js";
import { TerrainError } from "../../../core/terrainError.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import type { GivenOptions } from "../featureCall.js";
import { KINDS } from "../kinds/kinds.js";
import { FEATURE_KINDS, type FeatureKindName, type Spec } from "../model/featureKind.js";
import { isSameData } from "../model/sameData.js";
import { checkUpright, frameOf } from "./frame.js";

export const MAX_FEATURES = 10_000;
const MAX_NAME_LENGTH = 256;
/** The most by which the way to the terrain's space and back can change a number. */
const ROUNDING = 1e-6;

/** What the user has asked of a feature. It is never changed in place, so the history can hold it. */
export interface FeatureData {
    readonly name: string | undefined;
    readonly isEnabled: boolean;
    readonly spec: Spec;
    /**
     * The options as they were given, and the terrain's world matrix at that time. While the terrain stays there, they are used
     * in place of the spec, since the way to the terrain's space and back changes their last digits.
     */
    readonly given?: { readonly options: GivenOptions; readonly toWorld: readonly number[] };
}

export interface ListEntry extends FeatureData {
    /** Features lie in rising order of this. The sculpting is at 0. */
    readonly place: number;
}

/** Checks a feature's options. */
export function readFeature(options: GivenOptions, toWorld: readonly number[], context: TerrainContext): FeatureData {
    checkIsObject("addFeatureAsync", options);
    const { name, isEnabled = true, ...ownOptions } = options;
    const kind = options.kind as FeatureKindName;
    checkKind(kind, context);
    checkLabels(name, isEnabled);
    checkUpright(toWorld);
    const spec = KINDS[kind]!.read(kind === "area" ? { ...ownOptions, name } : ownOptions, frameOf(context, toWorld));
    return { name: name as string | undefined, isEnabled: isEnabled as boolean, spec, given: { options, toWorld } };
}

/** Lays some options over those that a feature has. The spec stays the same object unless it changes. */
export function readUpdate(
    entry: ListEntry,
    changes: GivenOptions,
    toWorld: readonly number[],
    context: TerrainContext,
): ListEntry {
    checkIsObject("updateAsync", changes);
    const { kind } = entry.spec;
    if ((changes.kind ?? kind) !== kind)
        throw new TerrainError(`A feature keeps its kind, and this one is ${describe(kind)}. Remove it, and add another.`);
    const present = givenAt(entry, toWorld) ?? describeFeature(entry, toWorld, context);
    const data = readFeature({ ...present, ...changes, kind }, toWorld, context);
    const onlyLabels = Object.keys(changes).every((name) => name === "isEnabled" || (name === "name" && kind !== "area"));
    return { ...data, spec: onlyLabels || isSameData(data.spec, entry.spec) ? entry.spec : data.spec, place: entry.place };
}

/** A feature's options in the world, with their defaults. */
export function describeFeature(data: FeatureData, toWorld: readonly number[], context: TerrainContext): GivenOptions {
    const { name, isEnabled, spec } = data;
    const described = KINDS[spec.kind]!.describe(spec, frameOf(context, toWorld));
    const options = { kind: spec.kind, ...described, name, isEnabled };
    return withGivenNumbers(options, givenAt(data, toWorld)) as GivenOptions;
}

export function checkKind(kind: FeatureKindName, { ground }: TerrainContext): void {
    checkChoice("kind", kind, FEATURE_KINDS);
    if (ground.heights || kind === "area") return;
    throw new TerrainError(
        `A ${kind} needs a heightmap or a generated world. Meshes, offset maps, tiles and voxels take only areas.`,
    );
}

export function checkLabels(name: unknown, isEnabled: unknown): void {
    if (name !== undefined && (typeof name !== "string" || name.length > MAX_NAME_LENGTH))
        throw new TerrainError(`name must be a string of at most ${MAX_NAME_LENGTH} characters.`);
    if (typeof isEnabled !== "boolean") throw new TerrainError(`isEnabled must be true or false; got ${describe(isEnabled)}.`);
}

function checkIsObject(call: string, options: unknown): void {
    if (Object(options) !== options) throw new TerrainError(`${call} takes an object of options; got ${describe(options)}.`);
}

function givenAt({ given }: FeatureData, toWorld: readonly number[]): GivenOptions | undefined {
    return isSameData(given?.toWorld, toWorld) ? given!.options : undefined;
}

/** A frozen copy of plain data, without its undefined fields. A number that differs from the given one only by rounding is that one. */
function withGivenNumbers(value: unknown, given: unknown): unknown {
    if (typeof value === "number") return typeof given === "number" && Math.abs(given - value) < ROUNDING ? given : value;
    const partsGiven = Object(given) as Record<string, unknown>;
    if (Array.isArray(value)) return Object.freeze(value.map((part, index) => withGivenNumbers(part, partsGiven[index])));
    if (typeof value !== "object" || value?.constructor !== Object) return value;
    const fields = Object.entries(value).filter(([, part]) => part !== undefined);
    return Object.freeze(Object.fromEntries(fields.map(([name, part]) => [name, withGivenNumbers(part, partsGiven[name])])));
}
