// Packs the outlines near one area into the fields that a job reads. core/soil/markField.ts gives the layout.
import type { Footprint } from "../../../core/box.js";
import { SEGMENT_SIZE, SHAPE_SIZE, type MarkField, type MarkFields } from "../../../core/soil/markField.js";
import type { Area } from "../../../core/soil/soilPlan.js";
import type { PieceIndex } from "../model/pieceIndex.js";
import type { Outline } from "./outline.js";

/** How a field turns the distance from one outline into its value. Beyond `reach` metres the outline does not count. */
export interface Ramp {
    offset: number;
    unit: number;
    reach: number;
}

/** The width in metres of an edge that is not to fade at all. */
const HARD_EDGE = 1e-6;

export class FieldWriter {
    private readonly _fields: MarkField[] = [];
    private readonly _numbers: number[] = [];
    private readonly _bounds: Footprint;

    /** A `texel` of 0 asks for exact outlines and edges. */
    public constructor(
        public readonly index: PieceIndex<Outline>,
        { x, z, width, depth }: Area,
        public readonly texel: number,
    ) {
        this._bounds = { minX: x, maxX: x + width, minZ: z, maxZ: z + depth };
    }

    /** The outlines that may lie within this many metres of the area. */
    public outlinesWithin(metres: number): Outline[] {
        const { minX, maxX, minZ, maxZ } = this._bounds;
        return this.index.within({ minX: minX - metres, maxX: maxX + metres, minZ: minZ - metres, maxZ: maxZ + metres });
    }

    /** Later shapes go into this field. */
    public startField(field: Omit<MarkField, "start" | "end">): void {
        const start = this._numbers.length;
        this._fields.push({ soil: field.soil, axis: field.axis, isCrisp: field.isCrisp, start, end: start });
    }

    /** Adds a field of the metres to the nearest outline of a role. */
    public addDistances(axis: number, role: "road" | "water", reach: number): void {
        const { minX, maxX, minZ, maxZ } = this._bounds;
        const gapTo = ({ box }: Outline): number =>
            Math.abs(box.minX + box.maxX - minX - maxX) + Math.abs(box.minZ + box.maxZ - minZ - maxZ);
        const outlines = this.outlinesWithin(reach).filter(({ mark }) => mark.role === role);
        // With the nearest first, a reader can skip most of the others.
        outlines.sort((a, b) => gapTo(a) - gapTo(b));
        this.startField({ axis });
        for (const outline of outlines) this.addShape(outline, { offset: 0, unit: 1, reach });
    }

    /** Adds a field that goes from -0.5 to 0.5 over the edge of the named areas. `wander` is how many edges a border may move by. */
    public addAreas(axis: number, name: string, wander: number, widestEdge: number): void {
        this.startField({ axis });
        for (const outline of this.outlinesWithin(Math.max(widestEdge, this.texel) * (1 + wander))) {
            const { role, edge = 0 } = outline.mark;
            if (role !== "area" || outline.mark.name !== name) continue;
            const unit = Math.max(edge, this.texel, HARD_EDGE);
            this.addShape(outline, { offset: -edge / 2, unit, reach: edge / 2 + unit * (0.5 + wander) + HARD_EDGE });
        }
    }

    /**
     * The ramp that gives the share of each texel that an outline covers, with a solid `margin` and then a fading `edge` round it.
     * What is narrower than a texel is spread over two, and is weakened in proportion. It then never falls between the texels.
     */
    public coverageOf({ halfWidth, area }: Outline, margin: number, edge: number): Ramp {
        const { texel } = this;
        const offset = margin + edge / 2;
        const half = halfWidth + offset;
        if (2 * half >= texel) {
            const unit = Math.max(edge, texel, HARD_EDGE);
            return { offset, unit, reach: offset + unit };
        }
        const grownArea = (Math.sqrt(area) + 2 * offset) ** 2;
        const strength = Math.max(Math.min((2 * half) / texel, grownArea / texel ** 2), HARD_EDGE);
        const unit = texel / strength;
        const reach = texel - halfWidth;
        return { offset: reach - unit / 2, unit, reach };
    }

    /** Keeps only the segments that can matter in the area. */
    public addShape(outline: Outline, { offset, unit, reach }: Ramp): void {
        const { minX, maxX, minZ, maxZ } = this._bounds;
        const { box, mark } = outline;
        const numbers = this._numbers;
        const isPolygon = mark.shape === "polygon";
        const segments = outline.segmentsFor(this.texel);
        const start = numbers.length;
        numbers.push(box.minX - reach, box.minZ - reach, box.maxX + reach, box.maxZ + reach);
        numbers.push(0, Number(isPolygon), reach, offset, unit);
        for (let at = 0; at < segments.length; at += SEGMENT_SIZE) {
            const margin = reach + Math.max(segments[at + 2], segments[at + 5]);
            if (Math.max(segments[at + 1], segments[at + 4]) + margin < minZ) continue;
            if (Math.min(segments[at + 1], segments[at + 4]) - margin > maxZ) continue;
            if (Math.max(segments[at], segments[at + 3]) + margin < minX) continue;
            // A polygon's edges towards greater x tell its inside from its outside, however far off they are.
            if (!isPolygon && Math.min(segments[at], segments[at + 3]) - margin > maxX) continue;
            for (let part = 0; part < SEGMENT_SIZE; part++) numbers.push(segments[at + part]);
        }
        if (numbers.length === start + SHAPE_SIZE) numbers.length = start;
        else numbers[start + 4] = numbers.length;
        this._fields.at(-1)!.end = numbers.length;
    }

    /** Undefined if no shape is near. */
    public finish(): MarkFields | undefined {
        const fields = this._fields.filter(({ start, end }) => end > start);
        return fields.length > 0 ? { fields, numbers: new Float64Array(this._numbers) } : undefined;
    }
}
