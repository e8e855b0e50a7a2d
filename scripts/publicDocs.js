// A lint rule: every function, method and constructor that an entry point exports has TSDoc, with a `@param` for each parameter.
import ts from "typescript";

const ENTRY_POINT = /\/src\/(index|pure|worker|inspector\/(index|global))\.ts$/;

const isOurs = (node) => !node.getSourceFile().isDeclarationFile;

/** An override is left out, since it inherits the documentation of the method that it replaces. */
function needsDocs(node) {
    const exempt = ts.ModifierFlags.NonPublicAccessibilityModifier | ts.ModifierFlags.Override;
    const isInternal = ts.getJSDocTags(node).some(({ tagName }) => tagName.text === "internal");
    return !isInternal && (ts.getCombinedModifierFlags(node) & exempt) === 0 && !node.name?.getText().startsWith("#");
}

/** The calls that one declaration offers, with those that a class or interface inherits from ours. */
function callsOf(node, checker) {
    if (!isOurs(node) || !needsDocs(node)) return [];
    if (ts.isFunctionLike(node)) return ts.isAccessor(node) ? [] : [node];
    const baseTypes = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types ?? [];
    const bases = baseTypes.flatMap((base) => checker.getTypeAtLocation(base).symbol?.declarations ?? []);
    const members = node.members ?? node.body?.statements ?? [];
    const inherited = bases.flatMap((base) => callsOf(base, checker)).filter((call) => !ts.isConstructorDeclaration(call));
    return [...members.flatMap((member) => callsOf(member, checker)), ...inherited];
}

const callsByProgram = new WeakMap();

function publicCallsOf(program) {
    if (!callsByProgram.has(program)) {
        const checker = program.getTypeChecker();
        const entryPoints = program.getSourceFiles().filter((file) => isOurs(file) && ENTRY_POINT.test(file.fileName));
        const calls = entryPoints
            .flatMap((file) => checker.getExportsOfModule(checker.getSymbolAtLocation(file)))
            .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol))
            .flatMap((symbol) => checker.getMergedSymbol(symbol).declarations ?? [])
            .flatMap((declaration) => callsOf(declaration, checker));
        callsByProgram.set(program, new Set(calls));
    }
    return callsByProgram.get(program);
}

const rule = {
    meta: { messages: { noDocs: "A public call needs a TSDoc comment.", noParam: "Describe {{name}} in a @param tag." } },
    create(context) {
        const { program, esTreeNodeToTSNodeMap } = context.sourceCode.parserServices;
        return {
            ":matches(FunctionDeclaration, TSDeclareFunction, MethodDefinition, TSAbstractMethodDefinition, TSMethodSignature)"(
                node,
            ) {
                const call = esTreeNodeToTSNodeMap.get(node);
                if (!publicCallsOf(program).has(call)) return;
                if (ts.getJSDocCommentsAndTags(call).length === 0) context.report({ node, messageId: "noDocs" });
                for (const parameter of call.parameters) {
                    const isDescribed = ts.getJSDocParameterTags(parameter).some(({ comment }) => comment);
                    if (!isDescribed) context.report({ node, messageId: "noParam", data: { name: parameter.name.getText() } });
                }
            },
        };
    },
};

export const publicDocsConfig = {
    files: ["src/**/*.ts"],
    plugins: { docs: { rules: { "public-calls": rule } } },
    rules: { "docs/public-calls": "error" },
};
