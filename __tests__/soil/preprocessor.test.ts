import { expect, test } from "@jest/globals";
import { activeLines, parseDefines, printDefines } from "../../src/material/limits/preprocessor.js";

const TEXT = "#define A\n#define COUNT 2\n#define NONE 0\n";
const keptOf = (code) => activeLines(code.split("\n"), parseDefines(TEXT)).join(" ");

test("defines are printed as they were read", () => {
    expect(printDefines(parseDefines(TEXT))).toBe(TEXT);
});

test.each([
    ["defined(A)", true],
    ["defined(NONE)", true],
    ["!defined( A )", false],
    ["defined(A) || defined(B) && defined(C)", true],
    ["(defined(A) || defined(B)) && defined(C)", false],
    ["!(defined(B) || defined(C))", true],
    ["COUNT>1 && COUNT <= 2", true],
    ["COUNT==3 || COUNT != 2", false],
    ["NONE", false],
    ["UNKNOWN > 0", false],
])("#if %s is %s", (condition, holds) => {
    expect(keptOf(`#if ${condition}\nyes\n#else\nno\n#endif`)).toBe(holds ? "yes" : "no");
});

test("only the first branch that holds is kept", () => {
    expect(keptOf("#ifdef B\none\n#elif defined(A)\ntwo\n#elif COUNT > 0\nthree\n#else\nfour\n#endif\nend")).toBe("two end");
});

test("nothing inside a branch that is left out counts, not even an #else or a #define", () => {
    const inner = "#ifdef B\none\n#else\ntwo\n#define C\n#endif";
    expect(keptOf(`#ifndef A\n${inner}\n#endif\n#ifndef C\nend\n#endif`)).toBe("end");
});

test("the code can define and undefine names of its own", () => {
    expect(keptOf("#define B 3\n#undef A\n#if B == 3 && !defined(A)\nyes\n#endif")).toBe("yes");
});
