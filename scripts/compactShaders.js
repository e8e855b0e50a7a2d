import ts from "typescript";

const FOLDERS_WITH_SHADERS = /\bsrc\/(babylon|material|shadows)\//;

const compact = (text) => text.replace(/\n *\/\/ .*(?=\n)/g, "").replace(/\n +/g, "\n");

/** A transformer that takes the comments and indentation out of template strings, which a game's minifier must leave as they are. */
export function compactShaders(context) {
    const visit = (node) =>
        ts.isTemplateLiteralToken(node)
            ? context.factory.createTemplateLiteralLikeNode(node.kind, compact(node.text), compact(node.rawText))
            : ts.visitEachChild(node, visit, context);
    return (file) => (FOLDERS_WITH_SHADERS.test(file.fileName) ? visit(file) : file);
}
