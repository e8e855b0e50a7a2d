// A game's minifier cannot tell that a member is private, so it keeps every member's name. The build can, and shortens them.
import ts from "typescript";

const LETTERS = "etnirsoahlcudfpmgbvwkjqETNIRSOAHLCUDFPMGBVWKJQ";

/** The shortest name of each number: `_e`, `_t` and so on, and then `_ee`. None of them is Babylon's `_x`, `_y` or `_z`. */
function shortName(number) {
    const rest = Math.floor(number / LETTERS.length);
    return (rest > 0 ? shortName(rest - 1) : "_") + LETTERS[number % LETTERS.length];
}

function isPrivate(declaration) {
    const isOurs = !declaration.getSourceFile().isDeclarationFile;
    return isOurs && (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Private) !== 0;
}

/** The private names of a class, after those of the classes that it extends, since they all share one object. */
function privateNamesOf(type, checker) {
    const base = checker.getTypeAtLocation(type).getBaseTypes()?.[0]?.symbol?.valueDeclaration;
    const inherited = base && ts.isClassLike(base) ? privateNamesOf(base, checker) : [];
    const members = type.members.flatMap((member) => (ts.isConstructorDeclaration(member) ? member.parameters : member));
    return [...inherited, ...members.filter(isPrivate).map(({ name }) => name.text)];
}

/** The member that a name stands for, where `const { name } = this` would otherwise give the variable. */
function symbolOf(name, checker) {
    const { parent } = name;
    const isTakenApart = ts.isBindingElement(parent) && name === (parent.propertyName ?? parent.name);
    return isTakenApart ? checker.getTypeAtLocation(parent.parent).getProperty(name.text) : checker.getSymbolAtLocation(name);
}

/** A transformer for TypeScript's emit. Each class starts at the same name, which compresses best. */
export function shortenPrivateNames(program) {
    const checker = program.getTypeChecker();
    const shortNameOf = (name) => {
        if (!name.text.startsWith("_")) return undefined;
        const declaration = symbolOf(name, checker)?.declarations?.find(isPrivate);
        return declaration && shortName(privateNamesOf(ts.findAncestor(declaration, ts.isClassLike), checker).indexOf(name.text));
    };
    return (context) => {
        const { factory } = context;
        const visit = (node) => {
            if (ts.isBindingElement(node) && !node.propertyName && ts.isIdentifier(node.name) && shortNameOf(node.name))
                return factory.updateBindingElement(node, undefined, shortNameOf(node.name), node.name, node.initializer);
            const short = (ts.isIdentifier(node) || ts.isStringLiteral(node)) && shortNameOf(node);
            if (!short) return ts.visitEachChild(node, visit, context);
            return ts.isIdentifier(node) ? factory.createIdentifier(short) : factory.createStringLiteral(short);
        };
        return visit;
    };
}
