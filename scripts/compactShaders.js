import ts from "typescript";

/** Takes the comments and indentation out of a module's template strings, which a game's minifier must leave as they are. */
export function compactShaders(code) {
    const file = ts.createSourceFile("module.js", code, ts.ScriptTarget.Latest);
    let result = "";
    let copiedTo = 0;
    const visit = (node) => {
        if (!ts.isTemplateLiteralToken(node)) return ts.forEachChild(node, visit);
        const start = node.getStart(file);
        const text = code.slice(start, node.end);
        result += code.slice(copiedTo, start) + text.replace(/\n *\/\/ .*(?=\n)/g, "").replace(/\n +/g, "\n");
        copiedTo = node.end;
    };
    visit(file);
    return result + code.slice(copiedTo);
}
