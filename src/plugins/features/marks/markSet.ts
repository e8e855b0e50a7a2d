// The outlines of all of a terrain's features. Soils and plants take what they need from here, and are told what has changed.
import { Box } from "../../../core/box.js";
import type { MarkRule } from "../../../core/scatter/markRule.js";
import type { TerrainMarks } from "../../../core/scatter/terrainMarks.js";
import type { GroundMark } from "../../../core/soil/groundMark.js";
import { MarkCover } from "../../../core/soil/markCover.js";
import type { MarkFields } from "../../../core/soil/markField.js";
import { checkRules } from "../../../core/soil/rules.js";
import type { Area, SoilPlan } from "../../../core/soil/soilPlan.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { PieceIndex } from "../model/pieceIndex.js";
import { differingPieces } from "../model/sameData.js";
import { FieldWriter } from "./fieldWriter.js";
import { Outline } from "./outline.js";
import { addPlantFields } from "./plantFields.js";
import { addRuleFields, addSoils, reachOfRules, suitRulesTo } from "./soilFields.js";

/** One feature's marks, and its place in the list. */
export interface MarkChange {
    readonly id: string;
    /** Features lay their soils in rising order of this. Only the order counts. */
    readonly place: number;
    /** All of its marks, which are never changed in place. With none, it leaves the set. */
    readonly marks: readonly GroundMark[];
}

interface Feature {
    place: number;
    marks: readonly GroundMark[];
    outlines: Outline[];
}

/** Queries share the marks of a square of this many metres, and so many squares are kept. */
const QUERY_SQUARE = 64;
const KEPT_SQUARES = 256;
/** Each box of a change is tested against every chunk and tile, so many boxes are joined into at most this many. */
const MOST_BOXES = 64;
const NO_FIELDS: MarkFields = { fields: [], numbers: new Float64Array() };

export class MarkSet implements TerrainMarks {
    private readonly _features = new Map<string, Feature>();
    private readonly _index = new PieceIndex<Outline>();
    private readonly _squares = new Map<string, MarkFields>();
    /** The plan that `_squares` were cut for. */
    private _queriedPlan: SoilPlan | undefined;
    /** No mark has had a wider edge than this, in metres. */
    private _widestEdge = 0;

    public constructor(private readonly _context: TerrainContext) {
        const { soils } = _context;
        soils.readers.MarkCover = MarkCover;
        soils.marks = this;
        soils.publish();
    }

    /** Replaces the marks of these features. Queries show that at once, and the ground announces where it differs. */
    public setMarks(changes: readonly MarkChange[]): void {
        const isReordered = changes.some(({ id, place }) => (this._features.get(id)?.place ?? place) !== place);
        const before = isReordered ? this._soilLayers() : [];
        const changed = changes.flatMap((change) => this._replace(change));
        const reordered = isReordered ? movedBetween(before, this._soilLayers()).flatMap(({ marks }) => marks) : [];
        this._squares.clear();
        this._announce([...changed, ...reordered]);
    }

    public cutPlan(plan: SoilPlan, area: Area, texel: number): SoilPlan {
        if (this._index.isEmpty) return { ...plan, markSource: undefined };
        const writer = new FieldWriter(this._index, area, texel);
        const rules = suitRulesTo(texel, plan.rules);
        addSoils(writer, this._context.soils.names, this._widestEdge);
        addRuleFields(writer, rules, this._widestEdge);
        return { ...plan, rules, markSource: undefined, marks: writer.finish() };
    }

    public cutAround(plan: SoilPlan, x: number, z: number): MarkFields {
        if (plan !== this._queriedPlan || this._squares.size > KEPT_SQUARES) this._squares.clear();
        this._queriedPlan = plan;
        const left = Math.floor(x / QUERY_SQUARE) * QUERY_SQUARE;
        const near = Math.floor(z / QUERY_SQUARE) * QUERY_SQUARE;
        const key = `${left} ${near}`;
        let marks = this._squares.get(key);
        if (!marks) {
            marks = this.cutPlan(plan, { x: left, z: near, width: QUERY_SQUARE, depth: QUERY_SQUARE }, 0).marks ?? NO_FIELDS;
            this._squares.set(key, marks);
        }
        return marks;
    }

    public cutForPlants(rule: MarkRule, area: Area, texel: number): MarkFields | undefined {
        const writer = new FieldWriter(this._index, area, texel);
        addPlantFields(writer, rule, this._widestEdge);
        return writer.finish();
    }

    /** Returns the marks, old and new, that differ. */
    private _replace({ id, place, marks }: MarkChange): GroundMark[] {
        const feature = this._features.get(id) ?? { place, marks: [], outlines: [] };
        const differing = differingPieces(feature.marks, marks);
        feature.place = place;
        if (marks.length > 0) this._features.set(id, feature);
        else this._features.delete(id);

        const isDiffering = new Set(differing);
        const kept = feature.outlines.filter(({ mark }) => !isDiffering.has(mark));
        const added = marks.filter((mark) => isDiffering.has(mark)).map((mark) => new Outline(mark, feature));
        for (const outline of feature.outlines) if (isDiffering.has(outline.mark)) this._index.delete(outline);
        for (const outline of added) {
            this._index.add(outline);
            this._widestEdge = Math.max(this._widestEdge, outline.mark.edge ?? 0);
        }
        feature.outlines = [...kept, ...added];
        // An equal mark keeps its outline, and so must keep its identity for the next comparison.
        feature.marks = feature.outlines.map(({ mark }) => mark);
        return differing;
    }

    /** The features that lay a soil, from the bottom up. */
    private _soilLayers(): Feature[] {
        const layers = [...this._features.values()].filter(({ marks }) => marks.some(({ soil }) => soil !== undefined));
        return layers.sort((a, b) => a.place - b.place);
    }

    private _announce(marks: readonly GroundMark[]): void {
        const { node, ground, renderer, soils } = this._context;
        // While a save opens, nothing has been built yet.
        if (marks.length === 0 || (!node.isLoaded && renderer.tree.roots.length === 0)) return;
        const rules = checkRules(soils.rules, soils.names);
        const reach = reachOfRules(rules, this._widestEdge);
        const boxes = marks.map(({ box, soil, edge = 0 }) => {
            const column = new Box(box.minX, -Infinity, box.minZ, box.maxX, Infinity, box.maxZ);
            return column.grow(Math.max(reach, soil === undefined ? 0 : edge));
        });
        ground.events.afterChange.notify({ kind: "paint", boxes: joinBoxes(boxes), isOfMarks: true });
    }
}

/** Features that account for every pair whose order differs between two lists. Usually one feature has been moved. */
function movedBetween(before: Feature[], after: Feature[]): Feature[] {
    const inBefore = new Set(before);
    const inAfter = new Set(after);
    const old = before.filter((feature) => inAfter.has(feature));
    const now = after.filter((feature) => inBefore.has(feature));
    const first = old.findIndex((feature, index) => feature !== now[index]);
    if (first < 0) return [];
    const last = old.findLastIndex((feature, index) => feature !== now[index]);
    const span = old.slice(first, last + 1);
    if (span.slice(1).every((feature, index) => feature === now[first + index])) return [old[first]];
    if (span.slice(0, -1).every((feature, index) => feature === now[first + index + 1])) return [old[last]];
    return span;
}

/** Joins the boxes that start in the same square of a grid, which grows coarser until there are few enough. */
function joinBoxes(boxes: Box[]): Box[] {
    let joined = boxes;
    for (let side = QUERY_SQUARE; joined.length > MOST_BOXES; side *= 2) {
        const squares = new Map<string, Box>();
        for (const box of joined) {
            const key = `${Math.floor(box.minX / side)} ${Math.floor(box.minZ / side)}`;
            box.include(squares.get(key) ?? box);
            squares.set(key, box);
        }
        joined = [...squares.values()];
    }
    return joined;
}
