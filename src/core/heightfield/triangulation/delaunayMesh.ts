// A Delaunay triangulation of some of a grid's samples, built by Bowyer and Watson's insertion. A new vertex removes every
// triangle whose circumcircle holds it, and a fan of triangles round the vertex fills that cavity.

/**
 * A cell's four corners lie on one circle, which would leave its diagonal to chance. So lengths are measured with this slight
 * shear, which makes the exact surface's diagonal the shorter one. As a power of two, it keeps the arithmetic exact.
 */
const SHEAR = 1 / 16;
const NO_TWIN = -1;

/** A point is one number, with its row above its column. So the least of several points is in their first row. */
export function pointAt(column: number, row: number): number {
    return (row << 15) | column;
}
export function columnOf(point: number): number {
    return point & 0x7fff;
}
export function rowOf(point: number): number {
    return point >> 15;
}

/** Edge `3 * triangle + corner` runs from that corner to the next. This has no branch, since one would often be mispredicted. */
export function nextEdge(edge: number): number {
    return edge + 1 - 3 * ((edge % 3) >> 1);
}

export class DelaunayMesh {
    /** Three points a triangle, anticlockwise with columns to the right and rows upwards. */
    public readonly corners: Int32Array;
    /** 1 for each triangle that has changed. The mesh's user clears it. */
    public readonly isChanged: Uint8Array;
    /** Column and row of each vertex. */
    public readonly coords: Int32Array;
    /** For each sample, its vertex's number plus one, or 0 if it is no vertex. */
    public readonly vertexAt: Uint16Array;
    public vertexCount = 0;
    public triangleCount = 2;
    /** For each edge, the same edge in the triangle on its other side. */
    private readonly _twins: Int32Array;
    private readonly _edgesToVisit: Int32Array;
    private readonly _removed: Int32Array;
    /** The edges round the cavity, anticlockwise: first point, second point and twin. */
    private readonly _rim: Int32Array;

    /** Starts with the grid's four corners. */
    public constructor(
        public readonly columns: number,
        rows: number,
        public readonly capacity: number,
    ) {
        this.corners = new Int32Array(6 * capacity);
        this.isChanged = new Uint8Array(2 * capacity).fill(1);
        this.coords = new Int32Array(2 * capacity);
        this.vertexAt = new Uint16Array(columns * rows);
        this._twins = new Int32Array(6 * capacity);
        this._edgesToVisit = new Int32Array(capacity);
        this._removed = new Int32Array(capacity);
        this._rim = new Int32Array(3 * capacity);
        const nearLeft = this._addVertex(0, 0);
        const nearRight = this._addVertex(columns - 1, 0);
        const farLeft = this._addVertex(0, rows - 1);
        const farRight = this._addVertex(columns - 1, rows - 1);
        this.corners.set([nearRight, farLeft, nearLeft, farLeft, nearRight, farRight]);
        this._twins.set([3, NO_TWIN, NO_TWIN, 0, NO_TWIN, NO_TWIN]);
    }

    /** Adds a sample that is not a vertex yet. The search for its place starts at the triangle `near`. */
    public insert(sample: number, near: number): void {
        const { corners, _twins: twins, _edgesToVisit: edgesToVisit, _removed: removed, _rim: rim } = this;
        const y = (sample / this.columns) | 0;
        const x = sample - y * this.columns;
        const first = this._findTriangle(x, y, near);
        removed[0] = first;
        let removedCount = 1;
        let rimLength = 0;
        let waiting = 0;
        for (let corner = 2; corner >= 0; corner--) edgesToVisit[waiting++] = 3 * first + corner;
        while (waiting > 0) {
            const edge = edgesToVisit[--waiting];
            const twin = twins[edge];
            const beyond = (twin / 3) | 0;
            if (twin !== NO_TWIN && this._isInCircle(beyond, x, y)) {
                removed[removedCount++] = beyond;
                const next = nextEdge(twin);
                edgesToVisit[waiting++] = nextEdge(next);
                edgesToVisit[waiting++] = next;
            } else if (twin !== NO_TWIN || this._sideOf(edge, x, y) !== 0) {
                // A vertex on the grid's border makes no triangle with the edge that it lies on.
                rim[rimLength++] = corners[edge];
                rim[rimLength++] = corners[nextEdge(edge)];
                rim[rimLength++] = twin;
            }
        }
        while (3 * removedCount < rimLength) removed[removedCount++] = this.triangleCount++;
        this._fillCavity(this._addVertex(x, y), removedCount);
    }

    /** Three vertex numbers a triangle. */
    public listTriangles(): Int32Array {
        const { corners, vertexAt, columns } = this;
        const triangles = new Int32Array(3 * this.triangleCount);
        for (let at = 0; at < triangles.length; at++)
            triangles[at] = vertexAt[rowOf(corners[at]) * columns + columnOf(corners[at])] - 1;
        return triangles;
    }

    private _addVertex(column: number, row: number): number {
        this.coords[2 * this.vertexCount] = column;
        this.coords[2 * this.vertexCount + 1] = row;
        this.vertexAt[row * this.columns + column] = ++this.vertexCount;
        return pointAt(column, row);
    }

    /** Joins each edge of the rim to the point, in the places of the removed triangles. */
    private _fillCavity(point: number, count: number): void {
        const { corners, isChanged, _twins: twins, _removed: removed, _rim: rim } = this;
        let previousSpoke = 3 * removed[count - 1] + 1;
        let previousEnd = rim[3 * count - 2];
        for (let index = 0; index < count; index++) {
            const edge = 3 * removed[index];
            const start = rim[3 * index];
            const end = rim[3 * index + 1];
            const twin = rim[3 * index + 2];
            isChanged[removed[index]] = 1;
            corners[edge] = start;
            corners[edge + 1] = end;
            corners[edge + 2] = point;
            twins[edge] = twin;
            if (twin !== NO_TWIN) twins[twin] = edge;
            // The rim has a gap where the point is on the grid's border.
            twins[edge + 2] = start === previousEnd ? previousSpoke : NO_TWIN;
            twins[previousSpoke] = start === previousEnd ? edge + 2 : NO_TWIN;
            previousSpoke = edge + 1;
            previousEnd = end;
        }
    }

    /** Walks from a triangle to the one that holds a place. */
    private _findTriangle(x: number, y: number, triangle: number): number {
        let corner = 0;
        while (corner < 3) {
            const edge = 3 * triangle + corner;
            const isBeyond = this._sideOf(edge, x, y) < 0;
            const neighbour = (this._twins[edge] / 3) | 0;
            triangle = isBeyond ? neighbour : triangle;
            corner = isBeyond ? 0 : corner + 1;
        }
        return triangle;
    }

    /** Positive if a place is on the edge's left, where its triangle is, and 0 if it is on the edge's line. */
    private _sideOf(edge: number, x: number, y: number): number {
        const from = this.corners[edge];
        const to = this.corners[nextEdge(edge)];
        return Math.imul(columnOf(from) - x, rowOf(to) - y) - Math.imul(rowOf(from) - y, columnOf(to) - x);
    }

    private _isInCircle(triangle: number, x: number, y: number): boolean {
        const a = this.corners[3 * triangle];
        const b = this.corners[3 * triangle + 1];
        const c = this.corners[3 * triangle + 2];
        const ax = columnOf(a) - x;
        const ay = rowOf(a) - y;
        const bx = columnOf(b) - x;
        const by = rowOf(b) - y;
        const cx = columnOf(c) - x;
        const cy = rowOf(c) - y;
        const fromA = (ax * (ax + SHEAR * ay) + Math.imul(ay, ay)) * (Math.imul(bx, cy) - Math.imul(by, cx));
        const fromB = (bx * (bx + SHEAR * by) + Math.imul(by, by)) * (Math.imul(cx, ay) - Math.imul(cy, ax));
        const fromC = (cx * (cx + SHEAR * cy) + Math.imul(cy, cy)) * (Math.imul(ax, by) - Math.imul(ay, bx));
        return fromA + fromB + fromC > 0;
    }
}
