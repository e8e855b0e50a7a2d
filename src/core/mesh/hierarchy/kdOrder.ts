// An implicit kd-tree: triangles are sorted so that halving any range gives two groups that lie apart in space.

/** Ranges of this many triangles or fewer are not sorted further. */
export const GROUP_TRIANGLES = 8;
/** How many triangles of a range are looked at to choose its axis. */
const AXIS_SAMPLES = 48;

/** The starts of the 2^depth ranges that halving gives, and the end of the last. */
export function halvedRanges(count: number, depth: number): Uint32Array {
    const starts = new Uint32Array(2 ** depth + 1);
    starts[2 ** depth] = count;
    for (let step = 2 ** depth; step > 1; step /= 2)
        for (let at = 0; at < 2 ** depth; at += step) starts[at + step / 2] = (starts[at] + starts[at + step]) >>> 1;
    return starts;
}

/** How many times `count` must be halved to be `most` or fewer. */
export function depthFor(count: number, most: number): number {
    return Math.max(Math.ceil(Math.log2(count / most)), 0);
}

/** Returns the triangles in kd order. */
export function kdOrder(positions: Float32Array, indices: Uint32Array | Uint16Array): Uint32Array {
    const count = indices.length / 3;
    // A record is a triangle's centre, times three, and its number. Moving whole records keeps every pass sequential in memory.
    const records = new Float32Array(count * 4);
    const words = new Int32Array(records.buffer);
    for (let triangle = 0; triangle < count; triangle++) {
        const a = indices[triangle * 3] * 3;
        const b = indices[triangle * 3 + 1] * 3;
        const c = indices[triangle * 3 + 2] * 3;
        for (let axis = 0; axis < 3; axis++)
            records[triangle * 4 + axis] = positions[a + axis] + positions[b + axis] + positions[c + axis];
        words[triangle * 4 + 3] = triangle;
    }
    sortRange(records, words, 0, count);
    const sorted = new Uint32Array(indices.length);
    for (let at = 0; at < count; at++)
        for (let corner = 0; corner < 3; corner++) sorted[at * 3 + corner] = indices[words[at * 4 + 3] * 3 + corner];
    return sorted;
}

function sortRange(records: Float32Array, words: Int32Array, start: number, end: number): void {
    if (end - start <= GROUP_TRIANGLES) return;
    const middle = (start + end) >>> 1;
    select(records, words, widestAxis(records, start, end), start, end - 1, middle);
    sortRange(records, words, start, middle);
    sortRange(records, words, middle, end);
}

function widestAxis(records: Float32Array, start: number, end: number): number {
    const stride = end - start > 2000 ? 1 : Math.ceil((end - start) / AXIS_SAMPLES);
    let widest = 0;
    let width = -1;
    for (let axis = 0; axis < 3; axis++) {
        let low = Infinity;
        let high = -Infinity;
        for (let at = start; at < end; at += stride) {
            const value = records[at * 4 + axis];
            if (value < low) low = value;
            if (value > high) high = value;
        }
        if (high - low > width) {
            width = high - low;
            widest = axis;
        }
    }
    return widest;
}

/** Hoare's quickselect. The pivot's index is hashed, since meshes come in rows that would make a fixed choice slow. */
function select(records: Float32Array, words: Int32Array, axis: number, left: number, right: number, middle: number): void {
    while (left < right) {
        const scrambled = Math.imul(left + right * 31, 0x9e3779b1) >>> 4;
        const pivot = records[(left + (scrambled % (right - left + 1))) * 4 + axis];
        let low = left;
        let high = right;
        while (low <= high) {
            while (records[low * 4 + axis] < pivot) low++;
            while (records[high * 4 + axis] > pivot) high--;
            if (low > high) break;
            for (let at = 0; at < 4; at++) {
                const word = words[low * 4 + at];
                words[low * 4 + at] = words[high * 4 + at];
                words[high * 4 + at] = word;
            }
            low++;
            high--;
        }
        if (high < middle) left = low;
        if (middle < low) right = high;
    }
}
