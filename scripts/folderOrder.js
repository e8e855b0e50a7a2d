// An ESLint rule that keeps imports running one way between folders, type imports included.
import { dirname, relative, resolve, sep } from "node:path";

/**
 * For each folder, its subfolders from the lowest up. One may import only those before it, and "." is the files that lie directly
 * in the folder. A subfolder that is not listed comes after all that are. Where "." is not listed, those files and their
 * subfolders are one unit, and may import each other.
 */
const ORDERS = {
    src: "core workers babylon scene network material rendering nearCache shadows sources nodeEditor gameplay terrain plugins cli inspector .",
    "src/core": ". tree generation edit soil scatter heightfield light mesh sculpt offsets voxel formats meshSculpting ground",
    "src/core/formats": "sidecars",
    "src/core/heightfield": "layers stack",
    "src/plugins": "effects weather sky water canopy scatter grass models nature editing features",
    "src/plugins/features": "model geometry stack marks kinds water solving list",
    "src/plugins/features/kinds": "site lake river",
    "src/plugins/scatter": "streaming shading impostors",
    "src/plugins/water": "field",
    "src/plugins/grass": "baking streaming drawing",
};

const ROOT = resolve(import.meta.dirname, "..");
const foldersOf = (file) => relative(ROOT, dirname(file)).split(sep);

/** Why one file may not import another, if it may not. */
function findFault(file, imported) {
    const from = [...foldersOf(file), "."];
    const to = [...foldersOf(imported), "."];
    const depth = from.findIndex((name, index) => name !== to[index]);
    if (depth < 0) return undefined;
    const parent = from.slice(0, depth).join("/");
    const order = ORDERS[parent]?.split(" ") ?? [];
    const isOneUnit = !order.includes(".") && (from[depth] === "." || to[depth] === ".");
    const rankOf = (name) => (order.includes(name) ? order.indexOf(name) : Infinity);
    if (isOneUnit || rankOf(to[depth]) < rankOf(from[depth])) return undefined;
    return `${parent}/${from[depth]} may not import ${parent}/${to[depth]}: see the order in scripts/folderOrder.js.`;
}

const folderOrder = {
    create(context) {
        const check = ({ source }) => {
            if (!source?.value?.startsWith(".")) return;
            const message = findFault(context.filename, resolve(dirname(context.filename), source.value));
            if (message) context.report({ node: source, message });
        };
        return { "ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration, TSImportType": check };
    },
};

export const folderOrderConfig = {
    plugins: { folders: { rules: { order: folderOrder } } },
    rules: { "folders/order": "error" },
};
