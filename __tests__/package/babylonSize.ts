import { build } from "esbuild";
import { gzipSync } from "node:zlib";

/** Gzipped bytes of a game's first file, with all that it imports at once. */
async function measureAsync(game: string, isLeftOut: (path: string, importer: string) => boolean): Promise<number> {
    const setup = (plugin) =>
        plugin.onResolve({ filter: /./ }, ({ path, importer, kind }) =>
            kind === "dynamic-import" || isLeftOut(path, importer) ? { external: true } : undefined,
        );
    const plugins = [{ name: "leave out", setup }];
    const { outputFiles } = await build({
        entryPoints: [game],
        bundle: true,
        minify: true,
        format: "esm",
        write: false,
        plugins,
    });
    return gzipSync(outputFiles[0].contents, { level: 9 }).length;
}

/** How much of Babylon the terrain adds to what the game imports for itself. */
export async function measureBabylonAsync(game: string): Promise<number> {
    const isOurs = (path, importer) => path.startsWith("@babylonjs/") && importer.includes("babylon-terrain-system/dist/");
    return (await measureAsync(game, () => false)) - (await measureAsync(game, isOurs));
}
