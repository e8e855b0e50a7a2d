import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { isOnDisk } from "../sources/loadBytes.js";

/** A relative URL follows `rootUrl`, as in Babylon's own files. A save may come from anyone, so on disk it can name files only under that folder. */
export function resolveSavedUrl(url: string, rootUrl: string): string {
    if (typeof url !== "string") throw new TerrainError(`The save is damaged: it has ${describe(url)} for a URL.`);
    if (/^built-in:[\w -]+$/.test(url)) return url;
    if (url.startsWith("/") && /^https?:/i.test(rootUrl)) return new URL(url, rootUrl).href;
    const folder = /[^/\\]$/.test(rootUrl) ? `${rootUrl}/` : rootUrl;
    const joined = /^([a-z][\w+.-]*:|[/\\])/i.test(url) ? url : folder + url;
    if (!isOnDisk(joined)) return joined;
    const { isAbsolute, relative, resolve, sep } = process.getBuiltinModule("node:path");
    const pathOf = (place: string): string =>
        /^file:/i.test(place) ? process.getBuiltinModule("node:url").fileURLToPath(place) : resolve(place);
    const way = relative(pathOf(rootUrl), pathOf(joined));
    if (isOnDisk(rootUrl) && way.split(sep)[0] !== ".." && !isAbsolute(way)) return pathOf(joined);
    throw new TerrainError(
        `The save names the file ${describe(url)}, which is outside its folder. If you trust it, pass the folder that holds that file as rootUrl.`,
    );
}
