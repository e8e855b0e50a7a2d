// What ANGLE does to GLSL on its way to Direct3D 11, which cannot take derivatives in a loop that pixels leave at different times.
// In a loop that holds `break`, `continue`, `return` or `discard`, and in all that it calls, `texture()` reads level 0 and
// derivatives are 0. The function is sent to the page as text, so it uses nothing from outside itself.
export function rewriteAsAngleDoes(source) {
    const endOfGroup = (text, start) => {
        const [open, close] = text[start] === "(" ? "()" : "{}";
        for (let at = start, depth = 0; ; at++) {
            depth += Number(text[at] === open) - Number(text[at] === close);
            if (depth === 0) return at + 1;
        }
    };
    const flat = ["texture", "dFdx", "dFdy", "fwidth"];
    const calls = () => new RegExp(`\\b(${flat.join("|")})(?=\\s*\\()`, "g");
    const flatten = (code) => code.replace(calls(), "$1AtLevel0");
    const flattenLoops = (code) => {
        const loop = /\b(for|while)\s*\(/.exec(code);
        if (!loop) return code;
        const bodyStart = endOfGroup(code, loop.index + loop[0].length - 1);
        const isBraced = /^\s*\{/.test(code.slice(bodyStart));
        const bodyEnd = isBraced ? endOfGroup(code, code.indexOf("{", bodyStart)) : code.indexOf(";", bodyStart);
        const body = code.slice(bodyStart, bodyEnd);
        const rewritten = /\b(break|continue|return|discard)\b/.test(body) ? flatten(body) : body;
        return code.slice(0, bodyStart) + rewritten + flattenLoops(code.slice(bodyEnd));
    };

    let done = "";
    let rest = source;
    for (let head; (head = /\b\w+\s+(\w+)\s*\([^(){};]*\)\s*\{/.exec(rest));) {
        const end = endOfGroup(rest, head.index + head[0].length - 1);
        const definition = rest.slice(head.index, end);
        done += rest.slice(0, head.index) + flattenLoops(definition);
        rest = rest.slice(end);
        if (head[1] === "main" || !calls().test(definition)) continue;
        flat.push(head[1]);
        done += `\n${flatten(definition)}`;
    }
    const macros = ["dFdx", "dFdy", "fwidth"].map((name) => `#define ${name}AtLevel0(value) (0.0 * (value))`);
    macros.push("#define textureAtLevel0(image, at) textureLod(image, at, 0.0)");
    return (done + rest).replace("\n", `\n${macros.join("\n")}\n`);
}
