import ts from "typescript";
import { compactShaders } from "./compactShaders.js";
import { shortenPrivateNames } from "./shortenNames.js";

/** Source maps give a debugger the real names back. Those of the embedded workers would only repeat their text. */
function writeFile(path, text) {
    if (!path.includes("/embedded/")) ts.sys.writeFile(path, text);
    else if (!path.endsWith(".map")) ts.sys.writeFile(path, text.replace(/^\/\/# sourceMappingURL=.*/m, ""));
}

/** Does what `tsc -p` does, and also takes out of the modules what a game's minifier cannot. */
export function compileModules(configFile) {
    const { config } = ts.readConfigFile(configFile, ts.sys.readFile);
    const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
    const program = ts.createProgram(fileNames, options);
    const before = [shortenPrivateNames(program), compactShaders];
    const { diagnostics } = program.emit(undefined, writeFile, undefined, false, { before });
    const faults = [...program.getSyntacticDiagnostics(), ...diagnostics];
    if (faults.length > 0) throw new Error(ts.formatDiagnostics(faults, ts.createCompilerHost(options)));
}
