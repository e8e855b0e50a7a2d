import { expect, test } from "@jest/globals";
import { ObjReader } from "../../src/core/formats/obj.js";

function read(text, pieceLength = Infinity) {
    const bytes = new TextEncoder().encode(text);
    const reader = new ObjReader("rock.obj");
    for (let at = 0; at < bytes.length; at += pieceLength) reader.push(bytes.subarray(at, at + pieceLength));
    return reader.finish();
}

const cornersOf = ({ positions, indices }) => [...indices].map((index) => [...positions.subarray(3 * index, 3 * index + 3)]);

/** Each triangle's area from above, negative if it faces down. */
function areasOf(mesh) {
    const corners = cornersOf(mesh);
    return Array.from({ length: corners.length / 3 }, (_, triangle) => {
        const [a, b, c] = corners.slice(3 * triangle);
        return ((c[2] - a[2]) * (b[0] - a[0]) - (c[0] - a[0]) * (b[2] - a[2])) / 2;
    });
}

const POSITIONS = "v 0 0 0\nv 0 0 2\nv 2 0.5 2\nv 2 0 0\n";
const CLEAN = `${POSITIONS}f 1 2 3 4\n`;

test("an anticlockwise face looks up", () => expect(areasOf(read(CLEAN))).toEqual([2, 2]));

test.each([
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR", CLEAN.replaceAll("\n", "\r")],
    ["a byte order mark", `\ufeff${CLEAN}`],
    ["tabs and indents", CLEAN.replaceAll(" ", " \t").replaceAll("\n", " \n  ")],
    ["no last line break", CLEAN.trim()],
    ["continued lines", CLEAN.replace("0.5 ", "0.5 \\\r\n").replace("2 3", "2\\\n \\\n3")],
    ["comments", `# from C:\\\nmtllib C:\\\n${CLEAN.replaceAll("\n", " # f 1 \\\n")}`],
    ["other statements", `o a\ng b\ns 1\nusemtl c\nvp 0.5\n${CLEAN}l 1 2\np 1\n`],
    ["negative indices", `${POSITIONS}f -4 -3 -2 -1\nv 9 9 9\n`],
    ["faces before vertices", `f 1 2 3 4\n${POSITIONS}`],
    ["exponents, weights and decimal commas", CLEAN.replace("0.5 2", "+5E-1 2,0 1")],
    ["every form of corner", `${POSITIONS}vt 0 0\nvn 0 1 0\nf 1/1 2//1 3/1/1 4//\n`],
    ["normals that Windows could not print", `vn -1.#IND00 1.#QNAN0 -1.#IND\n${CLEAN}`],
    ["references to stripped normals", `${POSITIONS}f 1/1/1 2/2/2 3/3/3 4/4/4\n`],
])("%s make no difference, wherever the pieces end", (_, text) => {
    for (const pieceLength of [1, 2, 7, Infinity]) expect(cornersOf(read(text, pieceLength))).toEqual(cornersOf(read(CLEAN)));
});

const NOTCHED = ["0 0 0", "0 0 3", "1 0 3", "1 0 1", "2 0 1", "2 0 3", "3 0 3", "3 0 0"];

test.each([
    ["a notch", NOTCHED, 7],
    ["its first corner again at the end", [...NOTCHED, NOTCHED[0]], 7],
    ["every corner twice", NOTCHED.flatMap((corner) => [corner, corner]), 7],
    ["a cut to a hole", ["0 0 0", "0 0 3", "3 0 3", "3 0 0", "0 0 0", "1 0 1", "2 0 1", "2 0 2", "1 0 2", "1 0 1"], 8],
])("a concave face with %s is covered exactly, from any first corner", (_, ring, area) => {
    for (let first = 0; first < ring.length; first++) {
        const face = ring.map((_, step) => 1 + ((first + step) % ring.length)).join(" ");
        const areas = areasOf(read(`v ${ring.join("\nv ")}\nf ${face}`));
        expect(Math.min(...areas)).toBeGreaterThanOrEqual(0);
        expect(areas.reduce((a, b) => a + b)).toBe(area);
    }
});

test("each corner keeps its own UV and normal, with v from the top", () => {
    const { indices, uvs, normals } = read(
        `${POSITIONS}vt 0.25 1\nvt 0.5 0\nvn 0 1 0\nvn 1 0 0\nf 1/1/1 2/1/1 3/1/1\nf 1/2/2 3/2/2 4/2/2`,
    );
    const seen = [...indices].map((index) => [uvs[2 * index], uvs[2 * index + 1], normals[3 * index]].join());
    expect(seen.sort()).toEqual([...Array(3).fill("0.25,0,0"), ...Array(3).fill("0.5,1,1")]);
});

test("a face without normals leaves the others theirs", () => {
    const { indices, normals } = read(`${POSITIONS}vn 1 0 0\nf 1//1 2//1 3//1\nf 1 3 4`);
    expect([...indices].map((index) => normals[3 * index]).sort()).toEqual([0, 0, 0, 1, 1, 1]);
});

test.each(["1 0.2 0", "255 51 0"])("the colour %s is read, and other vertices are white", (color) => {
    const { colors } = read(CLEAN.replace("0 0 2", `0 0 2 ${color}`));
    expect([...colors]).toEqual([255, 255, 255, 255, 255, 51, 0, 255, ...Array(8).fill(255)]);
});

test.each([
    [POSITIONS, "it has no triangles"],
    [`${POSITIONS}f 1 2 9`, "line 5 uses vertex 9, but the file has 4"],
    [`${POSITIONS}f 0 1 2`, 'line 5 has the corner "0"'],
    [`${POSITIONS}f 1 2 -5`, 'line 5 has the corner "-5"'],
    [`${POSITIONS}f 1 2 3x`, 'line 5 has the corner "3x"'],
    [`${POSITIONS}f 1 2`, "line 5 has a face with fewer than three corners"],
    ["v 1 \\\r\n2 3\r\nv 1 2", "line 3 has too few numbers"],
    ["v 1 two 3", 'line 1 has "two", which is not a number'],
    ["v 1 2 -1.#IND00", "line 1 has a position that is not finite"],
    ["v 1 nan 3", "line 1 has a position that is not finite"],
])("a bad file is refused by name and line (%#)", (text, reason) => {
    expect(() => read(text)).toThrow(`Cannot read "rock.obj": ${reason}`);
});
