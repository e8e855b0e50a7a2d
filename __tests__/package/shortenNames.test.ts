import { expect, test } from "@jest/globals";
import ts from "typescript";
import { compactShaders } from "../../scripts/compactShaders.js";
import { shortenPrivateNames } from "../../scripts/shortenNames.js";

function compile(code) {
    const options = { target: ts.ScriptTarget.ES2022, noLib: true, types: [] };
    const getSourceFile = (name) => ts.createSourceFile(name, code, options.target);
    const program = ts.createProgram(["src/material/a.ts"], options, { ...ts.createCompilerHost(options), getSourceFile });
    let output;
    const before = [shortenPrivateNames(program), compactShaders];
    program.emit(undefined, (_, text) => (output = text), undefined, false, { before });
    return output;
}

test("private names are shortened wherever they are used, and a subclass does not overwrite its base's", () => {
    const output = compile(`
        class Base {
            public _internal = 1000;
            private _own = 1;
            constructor(private readonly _given: number) { this._own += _given; }
            sum(other: Base) {
                const { _own, _given: given } = this;
                return _own + given + other["_given"] + this._internal;
            }
        }
        class Derived extends Base {
            private _more = 100;
            private _double() { return 2 * this._more; }
            total() { return this.sum(new Base(30)) + this?._double(); }
        }`);
    expect(output).not.toMatch(/\._(own|given|more|double)|"_given"/);
    expect(output).toContain("._internal");
    expect(new Function(`${output}; return new Derived(10).total();`)()).toBe(11 + 10 + 30 + 1000 + 200);
});

test("a shader loses its comments and indentation, and keeps its lines", () => {
    const output = compile("const shader = `\n    // Why.\n    float a = ${1};\n    #endif`;");
    expect(new Function(`${output}; return shader;`)()).toBe("\nfloat a = 1;\n#endif");
});
