// What bare samples do not say about themselves, told from the fact that ground is smooth and a wrong reading of it is noise.
import { unreadable } from "./raster.js";

/** About how many places in a file are looked at. */
const MOST_PLACES = 100_003;
/** With fewer different values than this, a map is flat or a few terraces, and is as smooth one way as another. */
const FEWEST_VALUES = 32;
/** A step of more than half the range of 16 bits. Ground has few, while a low byte read as the high one makes one as it wraps. */
const JUMP = 2 ** 15;
/** The share of steps that must be smaller as big-endian to settle it, and to raise doubt. Noise gives a half. */
const SURE_SHARE = 0.75;
const DOUBTFUL_SHARE = 0.65;

/** An odd step, so that it does not keep to a few columns of a map whose side is a power of two. */
function strideFor(count: number): number {
    return Math.floor(count / MOST_PLACES) | 1;
}

/** Whether 16-bit samples are big-endian. Little-endian is the default, so it is kept unless it reads as noise. */
export function isBigEndian16(bytes: Uint8Array, columns: number, fileName: string): boolean {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const count = bytes.length / 2;
    const stepTo = (from: number, to: number, isLittle: boolean): number =>
        Math.abs(view.getUint16(2 * to, isLittle) - view.getUint16(2 * from, isLittle));
    const little = { smaller: 0, jumps: 0 };
    const big = { smaller: 0, jumps: 0 };
    const compare = (from: number, to: number): void => {
        const littleStep = stepTo(from, to, true);
        const bigStep = stepTo(from, to, false);
        if (littleStep < bigStep) little.smaller++;
        if (bigStep < littleStep) big.smaller++;
        if (littleStep > JUMP && bigStep <= JUMP) little.jumps++;
        if (bigStep > JUMP && littleStep <= JUMP) big.jumps++;
    };
    const values = new Set<number>();
    const firstBytes = new Set<number>();
    for (let at = 0; at < count; at += strideFor(count)) {
        values.add(view.getUint16(2 * at));
        firstBytes.add(bytes[2 * at]);
        if ((at + 1) % columns > 0) compare(at, at + 1);
        if (at + columns < count) compare(at, at + columns);
    }
    // Eight bits that were widened to sixteen may have a low byte of 0 throughout, and are then smoother the wrong way round.
    if (values.size < FEWEST_VALUES || firstBytes.size === 1 || little.jumps <= 2 * big.jumps) return false;
    const share = big.smaller / (big.smaller + little.smaller);
    if (share < DOUBTFUL_SHARE) return false;
    if (share >= SURE_SHARE) return true;
    throw unreadable(fileName, `its samples are too rough to show their byte order. Set byteOrder to "big" or "little"`, [
        "byteOrder",
    ]);
}

/** In 8-bit samples a byte is most like the next one. In wider samples it is more like one a whole sample on. */
export function couldBeEightBits(bytes: Uint8Array): boolean {
    let toNext = 0;
    let toFourth = 0;
    for (let at = 0; at + 4 < bytes.length; at += strideFor(bytes.length)) {
        toNext += Math.abs(bytes[at + 1] - bytes[at]);
        toFourth += Math.abs(bytes[at + 4] - bytes[at]);
    }
    return toNext <= 1.1 * toFourth;
}

/** A size that no height or mark of a hole has. Other bytes that are read as a float are scattered over all sizes. */
function isAbsurd(value: number): boolean {
    const size = Math.abs(value);
    return (size > 0 && size < 1e-20) || (size > 1e10 && size < 1e38);
}

/** The share of the file's floats that are absurd. */
function absurdShareOf(bytes: Uint8Array, isLittle: boolean): number {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const count = Math.floor(bytes.length / 4);
    let absurd = 0;
    let seen = 0;
    for (let at = 0; at < count; at += strideFor(count)) {
        const value = view.getFloat32(4 * at, isLittle);
        if (isAbsurd(value)) absurd++;
        // Zero, as of the sea round an island, reads the same every way.
        if (value !== 0) seen++;
    }
    return absurd / Math.max(seen, 1);
}

export function isPlainlyBigEndianFloats(bytes: Uint8Array): boolean {
    return absurdShareOf(bytes, false) === 0 && absurdShareOf(bytes, true) > 1 / 4;
}

/** Whether the bytes make sense as 32-bit floats, in one byte order or the other. */
export function couldBeFloats(bytes: Uint8Array): boolean {
    return bytes.length % 4 === 0 && Math.min(absurdShareOf(bytes, true), absurdShareOf(bytes, false)) < 0.01;
}

/**
 * Whether they make sense only as floats. Smooth 8-bit or 16-bit samples can pass for floats too, but there the two halves of
 * each float are neighbours, and so are alike.
 * @param fewestValues How many different floats it takes to be sure.
 */
export function arePlainlyFloats(bytes: Uint8Array, fewestValues = FEWEST_VALUES): boolean {
    if (!couldBeFloats(bytes)) return false;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const count = bytes.length / 4;
    return [true, false].every((isLittle) => {
        const values = new Set<number>();
        let seen = 0;
        let unlike = 0;
        for (let at = 0; at < count; at += strideFor(count)) {
            const value = view.getUint32(4 * at);
            if (value === 0) continue;
            values.add(value);
            seen++;
            if (Math.abs(view.getUint16(4 * at, isLittle) - view.getUint16(4 * at + 2, isLittle)) > JUMP / 16) unlike++;
        }
        return values.size >= fewestValues && unlike > 0.75 * seen;
    });
}
