// No browser checks GLSL for derivatives in non-uniform control flow. Khronos's compiler and linter do, by way of SPIR-V.
import { afterAll, expect, test } from "@jest/globals";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { useBrowser } from "../support/browser.js";
import { collectAllVariants } from "./variants.js";

/** The linter looks at one function at a time, and trusts no variable. These leave one function, with values in place of variables. */
const PASSES = [
    "--merge-return",
    "--inline-entry-points-exhaustive",
    "--eliminate-dead-functions",
    "--private-to-local",
    "--scalar-replacement",
    "--ssa-rewrite",
];

const session = useBrowser();
const cwd = mkdtempSync(join(tmpdir(), "glsl-"));
afterAll(() => rmSync(cwd, { recursive: true }));

/** The number of derivatives, explicit or implicit, that a fragment shader takes in non-uniform control flow. */
function countUndefinedDerivatives(source) {
    // SPIR-V needs a later version, which only adds to the language.
    writeFileSync(join(cwd, "shader.frag"), source.replace("#version 300 es", "#version 320 es"));
    execFileSync("glslangValidator", ["-G", "--auto-map-locations", "--auto-map-bindings", "shader.frag"], { cwd });
    execFileSync("spirv-opt", [...PASSES, "frag.spv", "-o", "flat.spv"], { cwd });
    const { status, stdout, stderr } = spawnSync("spirv-lint", ["flat.spv"], { cwd, encoding: "utf8" });
    expect(status).toBe(0);
    return (stdout + stderr).split("derivative with divergent control flow").length - 1;
}

test("no variant of the GLSL takes a derivative in non-uniform control flow", async () => {
    const { shaders, untried } = await collectAllVariants(session, "webgl2");
    expect(untried).toEqual([]);
    expect(shaders.length).toBeGreaterThan(40);
    const faulty = shaders.filter((source) => countUndefinedDerivatives(source) > 0);
    expect(faulty.map((source) => source.match(/^#define (ATLAS|TERRAIN)\w*/gm)?.join())).toEqual([]);

    const near = shaders.find((source) => source.includes("void blendSoils"));
    const inBranch = near.replace(/textureLod\(atlasAlbedoHeight, (\w+),.*;/g, "texture(atlasAlbedoHeight, $1);");
    expect(countUndefinedDerivatives(inBranch)).toBeGreaterThan(0);
});
