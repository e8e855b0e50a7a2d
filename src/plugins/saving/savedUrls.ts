import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { isOnDisk } from "../../network/loadBytes.js";

/** A relative URL follows `rootUrl`, as in Babylon's own files. A save may come from anyone, so on disk it can name files only under that folder. */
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

/** A save from Node names a file by its path, and one from a browser as a web server that serves `rootUrl` would take it. */
function findOnDisk(url: string, joined: string, rootUrl: string): string | undefined {
    const { dirname, isAbsolute, join, relative, resolve, sep } = process.getBuiltinModule("node:path");
    const pathOf = (place: string): string =>
        /^file:/i.test(place) ? process.getBuiltinModule("node:url").fileURLToPath(place) : resolve(place);
    const isUnder = (folder: string, path: string): boolean => {
        const way = relative(folder, path);
        return way.split(sep)[0] !== ".." && !isAbsolute(way);
    };
    const [root, asPath] = [pathOf(rootUrl), pathOf(joined)];
    const hasScheme = /^[a-z][\w+.-]*:/i.test(url);
    const asServed = join(root, process.getBuiltinModule("node:querystring").unescape(url.replace(/[?#].*/, "")));
    const allowed = (hasScheme ? [asPath] : [asPath, asServed]).filter((path) => isUnder(root, path));
    const found = allowed.find((path) => process.getBuiltinModule("node:fs").existsSync(path));
    // A path into a neighbouring folder is meant as a path, and the error should say so. A file of a site may just be absent.
    const parent = dirname(root);
    const isNextDoor = !isUnder(root, asPath) && parent !== dirname(parent) && isUnder(parent, asPath);
    return found ?? (isNextDoor ? undefined : allowed[0]);
}
