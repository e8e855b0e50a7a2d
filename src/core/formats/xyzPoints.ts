import { NumberScanner } from "./numberScanner.js";
import { unreadable } from "./raster.js";
import type { XyzLayout } from "./xyzLayout.js";

/** Coordinates are doubles, because a float's steps are half a metre at a UTM northing. */
export interface Points {
    x: Float64Array;
    y: Float64Array;
    z: Float32Array;
}

const LINE_FEED = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const HASH = 0x23;
/** Put in place of the file's own separator. As a control character, it ends a number as a space does. */
const FIELD_END = 0x1f;
/** Two coordinates, the gap between them and a line break. */
const SHORTEST_LINE = 4;

/** Reads a point from each line. A missing height is NaN. Empty lines and those that start with "# " are passed over. */
export function readPoints(ascii: Uint8Array, { separator, start, fields }: XyzLayout, fileName: string): Points {
    const isDelimited = separator !== " ";
    const text = isDelimited || ascii.includes(QUOTE) ? markFields(ascii, start, separator) : ascii;
    const scanner = new NumberScanner(text, fileName);
    const capacity = Math.min(countLines(text), Math.ceil(text.length / SHORTEST_LINE));
    const x = new Float64Array(capacity);
    const y = new Float64Array(capacity);
    const z = new Float32Array(capacity);
    const [xField, yField, zField] = fields;

    let count = 0;
    for (let at = start; at < text.length; at++) {
        let east = NaN;
        let north = NaN;
        let height = NaN;
        let field = 0;
        let lastFilledField = -1;
        // A spreadsheet's errors, such as #N/A, start with # too, but have no space after it.
        const isComment = text[at] === HASH && text[at + 1] <= SPACE;
        while (at < text.length && text[at] !== LINE_FEED && text[at] !== RETURN) {
            if (isComment || text[at] <= SPACE) {
                if (text[at] === FIELD_END) field++;
                at++;
                continue;
            }
            scanner.position = at;
            if (field === lastFilledField && fields.includes(field)) {
                throw unreadable(fileName, `line ${scanner.line()} has a space inside a number`);
            }
            if (field === xField) east = scanner.readNumber();
            else if (field === yField) north = scanner.readNumber();
            else if (field === zField) height = scanner.readNumber();
            else scanner.skipWord();
            at = scanner.position;
            lastFilledField = field;
            if (!isDelimited) field++;
        }
        if (lastFilledField < 0) continue;
        // A last line that stops before its height, with no line break, was cut short.
        const isCut = at === text.length && field < zField + (isDelimited ? 0 : 1);
        if (!Number.isFinite(east + north) || isCut) throw unreadable(fileName, `line ${scanner.line()} lacks its x, y or z`);
        x[count] = east;
        y[count] = north;
        z[count] = height;
        count++;
    }
    return { x: x.subarray(0, count), y: y.subarray(0, count), z: z.subarray(0, count) };
}

/** A copy with FIELD_END for each separator and a space for each quote. A comma that is left is a decimal comma. */
function markFields(ascii: Uint8Array, start: number, separator: string): Uint8Array {
    const code = separator === " " ? -1 : separator.charCodeAt(0);
    const text = new Uint8Array(ascii);
    let isQuoted = false;
    for (let at = start; at < text.length; at++) {
        if (text[at] === QUOTE) {
            isQuoted = !isQuoted;
            text[at] = SPACE;
        } else if (text[at] === code && !isQuoted) {
            text[at] = FIELD_END;
        }
    }
    return text;
}

function countLines(text: Uint8Array): number {
    let lines = 1;
    for (let at = 0; at < text.length; at++) {
        if (text[at] <= RETURN && (text[at] === LINE_FEED || (text[at] === RETURN && text[at + 1] !== LINE_FEED))) lines++;
    }
    return lines;
}
