import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { isOnDisk } from "../../network/loadBytes.js";

/**
 * Resolves a URL against `rootUrl`, as Babylon's loaders do. A save may come from anyone, so on disk it can name only files under
 * that folder.
 */
export function resolveSavedUrl(url: string, rootUrl: string): string {
    if (typeof url !== "string") throw new TerrainError(`The save is damaged: it has ${describe(url)} for a URL.`);
    if (/^built-in:[\w -]+$/.test(url)) return url;
    if (url.startsWith("/") && /^https?:/i.test(rootUrl)) return new URL(url, rootUrl).href;
    const folder = /[^/\\]$/.test(rootUrl) ? `${rootUrl}/` : rootUrl;
    const joined = /^([a-z][\w+.-]*:|[/\\])/i.test(url) ? url : folder + url;
    if (!isOnDisk(joined)) return joined;
    const path = isOnDisk(rootUrl) && findOnDisk(url, joined, rootUrl);
    if (path) return path;
    throw new TerrainError(
        `The save names the file ${describe(url)}, which is outside its folder. If you trust it, pass the folder that holds that file as rootUrl.`,
    );
}

/**
 * Tries a URL both as a path, which is what Node saves, and as the URL of a site served from `rootUrl`, which is what a browser
 * saves.
 */
function findOnDisk(url: string, joined: string, rootUrl: string): string | undefined {
    const { dirname, isAbsolute, join, relative, resolve, sep } = process.getBuiltinModule("node:path");
    const pathOf = (place: string): string =>
        /^file:/i.test(place) ? process.getBuiltinModule("node:url").fileURLToPath(place) : resolve(place);
    const isUnder = (folder: string, path: string): boolean => {
        const way = relative(folder, path);
        return way.split(sep)[0] !== ".." && !isAbsolute(way);
    };
    const root = pathOf(rootUrl);
    const asPath = pathOf(joined);
    const hasScheme = /^[a-z][\w+.-]*:/i.test(url);
    const asServed = join(root, process.getBuiltinModule("node:querystring").unescape(url.replace(/[?#].*/, "")));
    const allowed = (hasScheme ? [asPath] : [asPath, asServed]).filter((path) => isUnder(root, path));
    const found = allowed.find((path) => process.getBuiltinModule("node:fs").existsSync(path));
    // A path into a sibling folder is refused, so that the error says why. Any other missing file fails later, when it is read.
    const parent = dirname(root);
    const isNextDoor = !isUnder(root, asPath) && parent !== dirname(parent) && isUnder(parent, asPath);
    return found ?? (isNextDoor ? undefined : allowed[0]);
}
