import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { limitsOf, type StageLimits } from "./deviceLimits.js";
import { activeLines, type Defines } from "./preprocessor.js";

/** Each finds a declaration and captures its name. The last two are for WGSL alone. */
const TEXTURE = /(?:uniform[\w ]+sampler\w+ +|var +(?=\w+ *: *texture))(\w+)/g;
const SAMPLER = /var +(\w+) *: *sampler/g;
const VARYING = /varying +(\w+) *:/g;
const RESOURCES = ["textures", "samplers", "varyings"] as const;

/** One resource of which a stage wants more than the device has. */
export interface Excess {
    resource: keyof StageLimits;
    wanted: number;
    limit: number;
}

interface Stage {
    lines: string[];
    limits: StageLimits;
}

function namesIn(code: string, declaration: RegExp): string[] {
    return [...new Set(Array.from(code.matchAll(declaration), ([, name]) => name))];
}

/** Counts what a shader would take of the device under any defines, without compiling it. */
export class ShaderCount {
    private readonly _stages: Stage[];
    private readonly _isWebGPU: boolean;
    private readonly _platform: string;

    public constructor(effect: Effect) {
        const engine = effect.getEngine();
        this._isWebGPU = engine.isWebGPU;
        this._platform = engine.shaderPlatformName;
        this._stages = [effect.fragmentSourceCodeBeforeMigration, effect.vertexSourceCodeBeforeMigration].map((code, stage) => ({
            lines: code.replace(/\/\/.*/g, "").split("\n"),
            limits: limitsOf(engine, stage > 0),
        }));
    }

    /** Empty if the shader fits. */
    public excessesOf(defines: Defines): Excess[] {
        const all = new Map(defines).set(this._platform, "");
        return this._stages.flatMap(({ lines, limits }) => {
            const counts = this._count(activeLines(lines, all).join("\n"));
            const uses = RESOURCES.map((resource) => ({ resource, wanted: counts[resource], limit: limits[resource] }));
            return uses.filter(({ wanted, limit }) => wanted > limit);
        });
    }

    private _count(code: string): StageLimits {
        // WebGPU counts every declaration. WebGL counts only the textures that the code goes on to use.
        const isCounted = (name: string): boolean => this._isWebGPU || code.match(new RegExp(`\\b${name}\\b`, "g"))!.length > 1;
        return {
            textures: namesIn(code, TEXTURE).filter(isCounted).length,
            samplers: namesIn(code, SAMPLER).length,
            varyings: namesIn(code, VARYING).length,
        };
    }
}
