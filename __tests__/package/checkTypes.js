// Prints the errors in ./types.ts and in the package's own declarations, as a browser game sees them. Babylon's are not checked.
import ts from "typescript";

const MODES = {
    NodeNext: { module: "NodeNext", moduleResolution: "NodeNext" },
    Bundler: { module: "ESNext", moduleResolution: "Bundler" },
};

const parsed = new Map();
for (const [name, mode] of Object.entries(MODES)) {
    const { options } = ts.convertCompilerOptionsFromJson({ ...mode, strict: true, target: "ES2022", types: [] }, ".");
    const host = ts.createCompilerHost(options);
    const parse = host.getSourceFile;
    host.getSourceFile = (file, ...rest) => parsed.get(file) ?? parsed.set(file, parse(file, ...rest)).get(file);
    const program = ts.createProgram(["types.ts"], options, host);
    const ours = program
        .getSourceFiles()
        .filter(({ fileName }) => /^types|flags|node_modules\/babylon-terrain-system/.test(fileName));
    const errors = ours.flatMap((file) => program.getSemanticDiagnostics(file));
    console.log(`${name}: ${errors.length > 0 ? ts.formatDiagnostics(errors, host) : "no errors"}`);
}
