// A lint rule: Babylon's private, protected, underscored and internal members may be used only in src/babylon/, and there only
// if the test that they exist lists them.
import ts from "typescript";
import { EDITOR_MEMBERS, MEMBERS, WEBGPU_MEMBERS } from "../__tests__/package/consumer/members.js";

const TESTED = Object.entries({ ...MEMBERS, ...WEBGPU_MEMBERS, ...EDITOR_MEMBERS }).flatMap(([owner, names]) =>
    names.split(" ").map((name) => ({ owner, name })),
);
/** Such as `_scene` or `_Cache`, but not glTF's `_SKY`. */
const UNDERSCORED = /^_[A-Za-z]([a-z]\w*)?$/;

const isBabylons = (declaration) => declaration.getSourceFile().fileName.includes("/@babylonjs/");

function isHidden(declaration) {
    const isInternal = ts.getJSDocTags(declaration).some(({ tagName }) => tagName.text === "internal");
    return isInternal || (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0;
}

const ownNamesByProgram = new WeakMap();

/** The names of the members of our own classes. */
function ownNamesOf(program) {
    if (!ownNamesByProgram.has(program)) {
        const files = program.getSourceFiles().filter((file) => !file.isDeclarationFile);
        const members = files.flatMap((file) => file.statements.filter(ts.isClassDeclaration)).flatMap((type) => type.members);
        const parameters = members.filter(ts.isConstructorDeclaration).flatMap((constructor) => constructor.parameters);
        ownNamesByProgram.set(program, new Set([...members, ...parameters].map(({ name }) => name?.text)));
    }
    return ownNamesByProgram.get(program);
}

/** The member that a name stands for. For a method that overrides another, it is that other. */
function symbolOf(name, checker) {
    const { parent } = name;
    if (ts.isImportSpecifier(parent)) return checker.getAliasedSymbol(checker.getSymbolAtLocation(parent.name));
    if (ts.isBindingElement(parent)) return checker.getTypeAtLocation(parent.parent).getProperty(name.text);
    if (ts.isClassElement(parent)) {
        const base = parent.parent.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
        const overridden = base && checker.getTypeAtLocation(base).getProperty(name.text);
        if (overridden) return overridden;
    }
    return checker.getSymbolAtLocation(name);
}

/** Returns nothing for a member that is public or ours. The owner is unknown behind a cast, or in a list of names. */
function findPrivateMember(name, program) {
    const declarations = symbolOf(name, program.getTypeChecker())?.declarations ?? [];
    const declaration = declarations.find(isBabylons);
    if (declaration)
        return isHidden(declaration) || name.text.startsWith("_") ? { owner: declaration.parent.name?.text } : undefined;
    if (!UNDERSCORED.test(name.text)) return undefined;
    const isBehindCast = declarations.every(({ parent }) => ts.isTypeLiteralNode(parent) && ts.isAsExpression(parent.parent));
    const isRead = ts.isAccessExpression(name.parent) || ts.isBindingElement(name.parent);
    return !ownNamesOf(program).has(name.text) || (isRead && isBehindCast) ? {} : undefined;
}

const NAMES = [
    "MemberExpression[computed=false] > Identifier.property",
    ":matches(Property, MethodDefinition, PropertyDefinition)[computed=false] > Identifier.key",
    "ImportDeclaration[importKind='value'] > ImportSpecifier[importKind='value'] > Identifier.imported",
    "MemberExpression > Literal.property[value=/./]",
    ":matches(ArrayExpression, Property, VariableDeclarator, CallExpression, BinaryExpression) > Literal[value=/^_/]",
];

const rule = {
    meta: {
        messages: {
            outside: "Babylon's {{name}} is not public. Use it through a function in src/babylon/.",
            untested: "List {{name}} in __tests__/package/consumer/members.js, so that a test checks that it exists.",
        },
    },
    create(context) {
        const { program, esTreeNodeToTSNodeMap } = context.sourceCode.parserServices;
        const isAllowed = /src[/\\]babylon[/\\]/.test(context.filename);
        return {
            [`:matches(${NAMES.join(", ")})`](node) {
                const name = esTreeNodeToTSNodeMap.get(node);
                const member = findPrivateMember(name, program);
                if (!member) return;
                const isTested = TESTED.some((one) => one.name === name.text && one.owner === (member.owner ?? one.owner));
                const data = { name: member.owner ? `${member.owner}.${name.text}` : name.text };
                if (!isAllowed || !isTested) context.report({ node, data, messageId: isAllowed ? "untested" : "outside" });
            },
        };
    },
};

export const privateMembersConfig = {
    files: ["src/**/*.ts"],
    // Neither can import Babylon.
    ignores: ["src/core/**"],
    plugins: { babylon: { rules: { "private-members": rule } } },
    rules: { "babylon/private-members": "error" },
};
