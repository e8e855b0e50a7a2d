// Reads { name: code } as JSON on standard input, and prints the faults of those samples. It runs outside Jest, whose sandbox
// slows the compiler.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";

const read = (path) => readFileSync(path, "utf8");
const fileOf = (name) => ts.normalizePath(resolve("__tests__/docs", name));

const exported = [...read("src/pure.ts").matchAll(/export {([^}]*)}/g)].flatMap(([, names]) =>
    names.match(/(?<!type )\b\w+(?=\s*(,|$))/g),
);
const aliases = [...exported, "BakeVertexOcclusionAsync", "CreateRockAsync", "CreateTreeAsync"]
    .map((name) => `export import ${name} = library.${name};`)
    .join("\n");
const texts = new Map([
    [fileOf("names.d.ts"), read(fileOf("names.d.ts"))],
    [fileOf("exports.d.ts"), `import * as library from "babylon-terrain-system";\ndeclare global {\n${aliases}\n}`],
    ...Object.entries(JSON.parse(read(0))).map(([name, code]) => [fileOf(`${name}.ts`), `${code}\nexport {};`]),
]);

const paths = {};
for (const [entry, { types }] of Object.entries(JSON.parse(read("package.json")).exports)) {
    if (types) paths[`babylon-terrain-system${entry.slice(1)}`] = [resolve(types.replace("dist", "src").replace(".d.ts", ".ts"))];
}
const settings = { strict: true, target: "ES2023", module: "ESNext", moduleResolution: "Bundler", types: ["node"], paths };
const { options } = ts.convertCompilerOptionsFromJson(settings, ".");
const host = { ...ts.createCompilerHost(options), jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
const parse = host.getSourceFile;
host.getSourceFile = (file, how) => (texts.has(file) ? ts.createSourceFile(file, texts.get(file), how) : parse(file, how));

// Only these files are checked, and the rest are read as far as they lead.
const program = ts.createProgram([...texts.keys()], options, host);
const files = [...texts.keys()].map((file) => program.getSourceFile(file));
const faults = files.flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
process.stdout.write(ts.formatDiagnostics(faults, { ...host, getCurrentDirectory: () => fileOf(".") }));
