import { unreadable } from "./raster.js";

const LINE_FEED = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const UPPER_E = 0x45;
const LOWER_E = 0x65;

const POWERS_OF_TEN = Float64Array.from({ length: 64 }, (_, power) => Number(`1e${power}`));
/** How C runtimes, numpy, R and GRASS print a missing value. */
const MISSING = /^([+-]?(nan(\(\w*\))?|inf|1[.,]#(qnan|ind|inf)0*)|na|null|\*)$/i;
const LONGEST_WORD = 40;
const TEXT = new TextDecoder();

/** Reads words and numbers straight from bytes: a string for each of tens of millions of values is many times slower. */
export class NumberScanner {
    /** The index of the next byte to read. */
    public position = 0;

    public constructor(
        private readonly bytes: Uint8Array,
        private readonly fileName: string,
    ) {}

    /** Moves past white space, and tells whether a word follows. */
    public hasWord(): boolean {
        const { bytes } = this;
        let at = this.position;
        while (at < bytes.length && bytes[at] <= SPACE) at++;
        this.position = at;
        return at < bytes.length;
    }

    public peekWord(): string {
        const end = Math.min(this.wordEnd(), this.position + LONGEST_WORD);
        return TEXT.decode(this.bytes.subarray(this.position, end));
    }

    public skipWord(): void {
        this.position = this.wordEnd();
    }

    /** Reads the current word; NaN if it spells a missing value. A comma is a decimal point, as ArcGIS writes in much of Europe. */
    public readNumber(): number {
        const { bytes } = this;
        let at = this.position;
        const sign = bytes[at] === MINUS ? -1 : 1;
        if (sign < 0 || bytes[at] === PLUS) at++;

        const start = at;
        let digits = 0;
        let point = -1;
        for (; at < bytes.length; at++) {
            const byte = bytes[at];
            if (byte >= ZERO && byte <= ZERO + 9) digits = digits * 10 + (byte - ZERO);
            else if (point < 0 && (byte === POINT || byte === COMMA)) point = at;
            else break;
        }
        if (at - start === (point < 0 ? 0 : 1) || bytes[at - 1] === COMMA) return this.readMissing();
        let power = point < 0 ? 0 : point + 1 - at;

        if (at < bytes.length && (bytes[at] === LOWER_E || bytes[at] === UPPER_E)) {
            const exponentSign = bytes[++at] === MINUS ? -1 : 1;
            if (exponentSign < 0 || bytes[at] === PLUS) at++;
            const exponentStart = at;
            let exponent = 0;
            while (at < bytes.length && bytes[at] >= ZERO && bytes[at] <= ZERO + 9) exponent = exponent * 10 + bytes[at++] - ZERO;
            if (at === exponentStart) return this.readMissing();
            power += exponentSign * exponent;
        }
        if (at < bytes.length && bytes[at] > SPACE) return this.readMissing();

        this.position = at;
        const size = Math.abs(power);
        const factor = size < POWERS_OF_TEN.length ? POWERS_OF_TEN[size] : 10 ** size;
        return sign * (power < 0 ? digits / factor : digits * factor);
    }

    /** The current line, from 1. It scans the text, so it is for messages only. */
    public line(): number {
        const { bytes } = this;
        let line = 1;
        for (let at = 0; at < this.position; at++) {
            if (bytes[at] === LINE_FEED || (bytes[at] === RETURN && bytes[at + 1] !== LINE_FEED)) line++;
        }
        return line;
    }

    private readMissing(): number {
        const word = this.peekWord();
        if (!MISSING.test(word)) {
            const hint = /[,;]/.test(word) ? ". Values must be separated by spaces or tabs" : "";
            throw unreadable(this.fileName, `"${word}" on line ${this.line()} is not a number${hint}`);
        }
        this.skipWord();
        return NaN;
    }

    private wordEnd(): number {
        let at = this.position;
        while (at < this.bytes.length && this.bytes[at] > SPACE) at++;
        return at;
    }
}
