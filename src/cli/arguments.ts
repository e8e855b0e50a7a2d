import { parseArgs } from "node:util";
import { HEIGHTMAP_OPTION_NAMES, validateHeightmapOptions, type HeightmapOptions } from "../core/formats/options.js";
import { keepOptions } from "../core/keepOptions.js";
import { countCores } from "../workers/threads.js";
import { CommandError, EXIT, reasonOf } from "./exit.js";

export interface BakeOptions extends HeightmapOptions {
    input: string;
    out: string;
    threads: number;
    tolerance?: number;
    tileMap?: string;
    doubleSided?: boolean;
    up?: "y" | "z";
    flipFaces?: boolean;
    exact?: boolean;
    noOcclusion?: boolean;
    noCompress?: boolean;
    quiet?: boolean;
}

type Group = "Options" | "Meshes" | "Heightmaps";
type Flags = Record<string, [placeholder: string, help: string]>;

/** Placeholders of the flags that take a number. */
const NUMERIC = ["N", "METRES", "DEGREES"];
const MAX_THREADS = 256;

const FLAGS: Record<Group, Flags> = {
    Options: {
        out: ["DIR", "the folder for tileset.json and its tiles; an earlier bake in it is replaced"],
        exact: ["", "keep positions as 32-bit floats, in place of snapping them to a 16-bit grid"],
        noOcclusion: ["", "leave out ambient occlusion"],
        noCompress: ["", "leave out meshopt compression"],
        threads: ["N", "worker threads (default: one a core)"],
        quiet: ["", "print errors only"],
        version: ["", "print the version"],
        help: ["", "print this text"],
    },
    Meshes: {
        tileMap: ["PNG", "soil indices, looked up through the mesh's UVs"],
        doubleSided: ["", "draw both sides of every triangle"],
        up: ["AXIS", "the file's vertical axis: y, or z as survey tools write (default: y, checked against the surface)"],
        flipFaces: ["", "turn every triangle over, for a file that is wound clockwise"],
    },
    Heightmaps: {
        tolerance: ["METRES", "how far the finest tiles may lie from the samples (default: 2% of a cell, at most 0.05)"],
        width: ["METRES", "from the first column to the last"],
        depth: ["METRES", "from the first row to the last"],
        minHeight: ["METRES", "the height of black"],
        maxHeight: ["METRES", "the height of white"],
        encoding: ["NAME", "of a colour image: terrain-rgb, terrarium or red"],
        format: ["NAME", "of a headerless file: r8, r16, r32 or hgt"],
        columns: ["N", "of a headerless file that is not square"],
        rows: ["N", "of a headerless file that is not square"],
        byteOrder: ["NAME", "of a RAW file: little or big"],
        noData: ["N", "the stored value that marks a hole"],
        cellUnit: ["NAME", "of the file's cell size: metre, foot or degree"],
        heightUnit: ["METRES", "in one unit of the file's heights: 0.3048 for feet, -1 for depths"],
        latitude: ["DEGREES", "of the map's centre, for cells in degrees"],
    } satisfies Record<keyof HeightmapOptions | "tolerance", Flags[string]>,
};

const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
const usageError = (message: string): CommandError => new CommandError(EXIT.usage, `${message} See --help.`);

const helpLinesOf = (flags: Flags): string[] =>
    Object.entries(flags).map(([name, [placeholder, help]]) => `  ${`${flagOf(name)} ${placeholder}`.padEnd(21)}${help}`);

export const HELP = `Usage: babylon-terrain-system bake INPUT --out DIR [options]

Bakes terrain into 3D Tiles 1.1, for TilesSource or any other viewer.
INPUT is a mesh (glTF, GLB, OBJ) or a heightmap (PNG, JPEG, GeoTIFF, EXR, ASC, XYZ, BIL, DTED, HGT, Terragen, RAW).
A heightmap may be in a zip or gzip archive. Its .hdr, .prj and world file are read if they lie beside it.

${Object.entries(FLAGS)
    .map(([group, flags]) => [`${group}:`, ...helpLinesOf(flags)].join("\n"))
    .join("\n\n")}

Exit codes: 0 done, 1 unexpected failure, 2 wrong usage, 3 bad input, 4 output refused or not writable, 130 interrupted.`;

export function parseArguments(args: string[]): BakeOptions | "help" | "version" {
    const flags = Object.values(FLAGS).flatMap((group) => Object.entries(group));
    const types = flags.map(([name, [placeholder]]) => [flagOf(name).slice(2), { type: placeholder ? "string" : "boolean" }]);
    // Parsing is not strict, because strict parsing would refuse a negative value such as `--min-height -40`.
    const { tokens, positionals } = parseArgs({
        args,
        strict: false,
        tokens: true,
        options: {
            ...Object.fromEntries(types),
            out: { type: "string", short: "o" },
            help: { type: "boolean", short: "h" },
        },
    });
    const values: Record<string, unknown> = {};
    for (const token of tokens) {
        if (token.kind !== "option") continue;
        const flag = flags.find(([name]) => flagOf(name) === `--${token.name}`);
        if (!flag) throw usageError(`There is no option ${token.rawName}.`);
        values[flag[0]] = parseValue(token.rawName, flag[1][0], token.value);
    }
    if (values.help) return "help";
    if (values.version) return "version";

    if (typeof values.up === "string") values.up = values.up.toLowerCase();

    const [command, input, ...rest] = positionals;
    if (command !== "bake")
        throw usageError(command ? `There is no command "${command}"; the only one is bake.` : "Give a command.");
    if (!input || rest.length > 0) throw usageError(`bake takes one input file; got ${positionals.length - 1}.`);
    if (!values.out) throw usageError("Name the output folder with --out DIR.");
    const options = { threads: countCores(), ...values, input } as BakeOptions;
    if (
        values.threads !== undefined &&
        !(Number.isInteger(options.threads) && options.threads >= 1 && options.threads <= MAX_THREADS)
    ) {
        throw usageError(`--threads must be a whole number from 1 to ${MAX_THREADS}; got ${options.threads}.`);
    }
    if (values.up !== undefined && values.up !== "y" && values.up !== "z")
        throw usageError(`--up must be y or z; got "${options.up}".`);
    if (options.tolerance! < 0) throw usageError(`--tolerance must be 0 or more; got ${options.tolerance}.`);
    try {
        validateHeightmapOptions(keepOptions(options, HEIGHTMAP_OPTION_NAMES));
    } catch (error) {
        throw usageError(withFlags(reasonOf(error)));
    }
    return options;
}

function parseValue(flag: string, placeholder: string, value: string | undefined): string | number | boolean {
    if (!placeholder) {
        if (value !== undefined) throw usageError(`${flag} takes no value.`);
        return true;
    }
    if (!value?.trim() || value.startsWith("--")) throw usageError(`${flag} needs a value.`);
    if (!NUMERIC.includes(placeholder)) return value;
    if (!Number.isFinite(Number(value))) throw usageError(`${flag} must be a number; got "${value}".`);
    return Number(value);
}

/** Throws if a flag was given that does not apply to this kind of input, since ignoring it would hide the user's mistake. */
export function refuseFlags(options: BakeOptions, group: "Meshes" | "Heightmaps"): void {
    const name = Object.keys(FLAGS[group]).find((each) => each in options);
    if (name) throw usageError(`${flagOf(name)} is for ${group.toLowerCase()} only, and "${options.input}" is not one.`);
}

/** Rewrites the option names in a library message as command-line flags. Quoted text came from the user and is left alone. */
export function withFlags(message: string): string {
    const names =
        /"[^"]*"|\b(?:m(?:in|ax)Height|byteOrder|noData|cellUnit|heightUnit)\b|(?<=\b(?:[Ss]et|option|Leave) (?:\w+,? (?:or|and) )*)[a-z]+\b/g;
    return message.replace(names, (word) => (Object.hasOwn(FLAGS.Heightmaps, word) ? flagOf(word) : word));
}
