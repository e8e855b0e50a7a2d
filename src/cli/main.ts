#!/usr/bin/env node
import { constants } from "node:os";
import { join } from "node:path";
import { HELP, parseArguments, withFlags, type BakeOptions } from "./arguments.js";
import { bakeAsync, type Summary } from "./bake.js";
import { CommandError, EXIT, reasonOf } from "./exit.js";
import { OutputFolder, TILESET } from "./outputFolder.js";
import { Progress } from "./progress.js";

/** Set by the bundler. */
declare const PACKAGE_VERSION: string;

let output: OutputFolder | undefined;
let progress = new Progress();

function stop(exitCode: number, message: string): never {
    progress.finish();
    output?.abandon();
    // Remove control characters, since a name from a file must not break the line or send commands to the terminal.
    process.stderr.write(`error: ${message.replace(/\p{Cc}+/gu, " ")}\n`);
    process.exit(exitCode);
}

function fail(error: unknown): never {
    if (error instanceof CommandError) stop(error.exitCode, error.message);
    const message = reasonOf(error);
    // An error from a worker keeps its name and loses its class.
    const isInput = (error as Error | undefined)?.name === "TerrainError" && !message.startsWith("A terrain worker failed");
    stop(isInput ? EXIT.badInput : EXIT.failed, isInput ? withFlags(message) : `The bake failed: ${message}`);
}

function describe(summary: Summary, options: BakeOptions): string {
    const count = (value: number): string => value.toLocaleString("en");
    const rounded = (value: number): number => Number(value.toPrecision(3));
    const { step, tolerance, bytes, origin, inputSpacing, oddFacing } = summary;
    const stored = step ? `snapped to steps of ${rounded(step)} m` : "32-bit floats";
    const coarse = inputSpacing && `in steps of ${rounded(inputSpacing)} m, since the input's own 32-bit floats are no finer`;
    const remedy =
        oddFacing === "sideways"
            ? "Unless this is a cliff, leave out --up z"
            : `Unless this is a ceiling or a cave, ${options.flipFaces ? "leave out" : "add"} --flip-faces`;
    const rows = {
        Triangles: `${count(summary.triangles)} at full detail`,
        Tiles: count(summary.tiles),
        Levels: summary.levels,
        Size: `${rounded(bytes / 1e6)} MB (${count(bytes)} bytes)`,
        Positions: coarse ?? stored,
        ...(origin && { Offset: `x ${origin[0]}, y ${origin[1]}, z ${origin[2]}, kept in the tileset's transform` }),
        ...(oddFacing && { Facing: `${oddFacing}. ${remedy}` }),
        ...(tolerance !== undefined && { Tolerance: `${rounded(tolerance)} m` }),
        Time: `${process.uptime().toFixed(1)} s`,
    };
    const lines = Object.entries(rows).map(([name, value]) => `  ${name.padEnd(11)}${value}`);
    return [`Baked ${options.input} into ${join(options.out, TILESET)}`, ...lines].join("\n");
}

async function runAsync(): Promise<void> {
    const options = parseArguments(process.argv.slice(2));
    if (typeof options === "string") return console.log(options === "help" ? HELP : PACKAGE_VERSION);
    if (!options.quiet) progress = new Progress(process.stderr);
    output = new OutputFolder(options.out, options.input);
    const workers = new AbortController();
    const summary = await bakeAsync(options, output, workers.signal, (fraction, stage) => progress.report(fraction, stage));
    workers.abort();
    progress.finish();
    // The bake is complete, so ignore any signal that arrived while it was being put in place.
    for (const signal of SIGNALS) process.removeAllListeners(signal).on(signal, () => {});
    if (!options.quiet) console.log(describe(summary, options));
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
for (const signal of SIGNALS) {
    process.on(signal, () => stop(128 + constants.signals[signal], "Interrupted. The output folder is as it was."));
}
// Do not fail the bake because the output pipe has closed, as it does under `head`.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
process.on("uncaughtException", fail);
runAsync().catch(fail);
