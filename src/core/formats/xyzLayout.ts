// How a text file of points is laid out, told from its first lines.

export interface XyzLayout {
    /** The character between fields. A space stands for any run of spaces and tabs. */
    separator: string;
    /** How many characters of titles and headings come before the first point. */
    start: number;
    /** Where x, y and z are among a line's fields, from 0. */
    fields: [x: number, y: number, z: number];
    /** The headings of those fields, if the file has any. */
    headings?: string[];
    fieldCount: number;
}

/** A space is tried before a comma, which between spaces is a decimal comma. */
const SEPARATORS = [";", "|", " ", ","];
const NUMBER = /^[-+]?(\d+([.,]\d+|\.)?|\.\d+)(e[-+]?\d+)?$/i;
const HEADINGS = [
    /^(x|e|east(ing)?|lon|lng|long(itude)?|rechtswert)$/,
    /^(y|n|north(ing)?|lat(itude)?|hochwert)$/,
    /^(z|h|height|ele|elev(ation)?|alt(itude)?|value)$/,
];

/** Undefined if the text has no lines of three or more numbers. */
export function findXyzLayout(text: string): XyzLayout | undefined {
    const lines = [...text.matchAll(/[^\r\n]+/g)].filter(([line]) => /[^\s,;"]/.test(line));
    for (let index = 0; index + 1 < lines.length; index++) {
        // A title may hold numbers too, so it takes two points in a row to tell the separator.
        const separator = SEPARATORS.find((each) => isPoint(lines[index][0], each) && isPoint(lines[index + 1][0], each));
        if (!separator) continue;
        const fieldCount = fieldsOf(lines[index][0], separator).length;
        // A point with a mistake in it must be refused, and not be passed over as a title.
        const first = lines.findIndex(([line]) => resemblesPoint(line, separator, fieldCount));
        const layout = { separator, start: lines[first].index, fieldCount };
        const above = lines.slice(0, first).map(([line]) => fieldsOf(line.replace(/^\s*(#|\/\/)/, ""), separator));
        for (const headings of above.reverse()) {
            const fields = headings.length === fieldCount && findFields(headings);
            if (fields) return { ...layout, fields, headings: fields.map((field) => headings[field]) };
        }
        return { ...layout, fields: [0, 1, 2] };
    }
    return undefined;
}

/** The heights may have any heading, such as "Band1", and are then taken to follow the coordinates. */
function findFields(headings: string[]): XyzLayout["fields"] | undefined {
    const words = headings.map(wordsOf);
    const [x, y, z] = HEADINGS.map((pattern) => words.findIndex((each) => each.some((word) => pattern.test(word))));
    const height = z >= 0 && z !== x && z !== y ? z : Math.max(x, y) + 1;
    return x >= 0 && y >= 0 && x !== y && height < headings.length ? [x, y, height] : undefined;
}

/** The words of a heading such as "POINT_X" or "Height (ft)", in lower case. */
export function wordsOf(heading: string): string[] {
    return heading.toLowerCase().match(/[a-z]+/g) ?? [];
}

/** A hole may have a word or nothing for its height, so two numbers are enough where they come first. */
function isPoint(line: string, separator: string): boolean {
    const fields = fieldsOf(line, separator);
    const isNumber = fields.map((field) => NUMBER.test(field));
    const hasCoordinates = isNumber[1] && (isNumber[0] || (isNumber[2] && isNumber[3]));
    return fields.length >= 3 && hasCoordinates && !/^\s*#/.test(line);
}

function resemblesPoint(line: string, separator: string, fieldCount: number): boolean {
    const fields = fieldsOf(line, separator);
    const numbers = fields.filter((field) => NUMBER.test(field));
    return fields.length === fieldCount && numbers.length >= 2 && !/^\s*#\s/.test(line);
}

function fieldsOf(line: string, separator: string): string[] {
    // A separator is outside quotes if an even number of them follows it.
    const gap = separator === " " ? /\s+/ : new RegExp(`[${separator}](?=[^"]*(?:"[^"]*"[^"]*)*$)`);
    return line
        .trim()
        .split(gap)
        .map((field) => field.replaceAll('"', "").trim());
}
