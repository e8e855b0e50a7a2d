// A block writes its shader code through Babylon's build state, nearly all of which is marked internal.
import { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { toLanguage } from "./shaderDialect.js";

const UNIFORM_TYPES = {
    float: PortType.Float,
    vec2: PortType.Vector2,
    vec3: PortType.Vector3,
    vec4: PortType.Vector4,
    mat4: PortType.Matrix,
};

/** Adds a block's declarations and code, in the dialect of `shaderDialect.ts`, to the shader being built. */
export class ShaderWriter {
    public readonly isWgsl: boolean;

    public constructor(private readonly _state: NodeMaterialBuildState) {
        this.isWgsl = _state.shaderLanguage === ShaderLanguage.WGSL;
    }

    public uniforms(types: Record<string, keyof typeof UNIFORM_TYPES>): void {
        for (const [name, type] of Object.entries(types)) this._state._emitUniformFromString(name, UNIFORM_TYPES[type]);
    }

    /** An array of vec4, declared only under a define. */
    public uniformArray(name: string, length: number, define: string): void {
        if (this._state.uniforms.includes(name)) return;
        this._state.uniforms.push(name);
        const declaration = this.isWgsl ? `uniform ${name}: array<vec4f, ${length}>;` : `uniform vec4 ${name}[${length}];`;
        this._state._uniformDeclaration += `#ifdef ${define}\n${declaration}\n#endif\n`;
    }

    /** WebGPU refuses a draw unless every declared texture is bound, so they are declared only under a condition. */
    public textures(condition: string, ...names: string[]): void {
        // In GLSL a texture's values are of low precision unless it says otherwise, which is too little for packed fields.
        for (const name of names) this._state._emit2DSampler(name, condition, false, undefined, false, "highp");
    }

    public textureArray(condition: string, name: string): void {
        this._state._samplerDeclaration += `#if ${condition}\n`;
        this._state._emit2DArraySampler(name);
        this._state._samplerDeclaration += "#endif\n";
    }

    /** Declares a vec4 attribute under a define. Returns its name in the vertex stage. */
    public attribute(define: string, name: string): string {
        const vertex = this._state._vertexState;
        if (!vertex.attributes.includes(name)) {
            vertex.attributes.push(name);
            const declaration = this.isWgsl ? `attribute ${name}: vec4f;` : `attribute vec4 ${name};`;
            vertex._attributeDeclaration += `#ifdef ${define}\n${declaration}\n#endif\n`;
        }
        return this.vertexInput(name);
    }

    /** An attribute's name in the vertex stage. */
    public vertexInput(name: string): string {
        return this.isWgsl ? `vertexInputs.${name}` : name;
    }

    /**
     * Hands a vec4 from the vertex stage to the fragment stage, under a define.
     * With multisampling, a pixel's centre can lie outside its triangle, where an ordinary varying takes a value that no vertex has.
     * This one is taken inside the triangle. In return, its derivatives are wrong at the triangle's edges.
     */
    public centroidVarying(define: string, name: string, expression: string): void {
        if (!this._state._emitVaryingFromString(name, PortType.Vector4, define)) return;
        const shared = this._state.sharedData;
        const declaration = this.isWgsl ? `varying ${name}:` : `varying vec4 ${name};`;
        for (const stage of ["varyingDeclaration", "varyingDeclarationFragment"] as const)
            shared[stage] = shared[stage].replace(declaration, `centroid ${declaration}`);
        const transfer = `${this.isWgsl ? "vertexOutputs." : ""}${name} = ${toLanguage(expression, this.isWgsl)};`;
        this._state._vertexState._varyingTransfer += `#ifdef ${define}\n${transfer}\n#endif\n`;
    }

    /** Hands on attributes as they are, each under its own name with "At" added. */
    public attributes(define: string, names: readonly string[]): void {
        for (const name of names) this.centroidVarying(define, `${name}At`, this.attribute(define, name));
    }

    /** Adds code that is already in the right language, and declares its own uniforms and textures. */
    public declared(uniforms: string[], textures: string[], uniformCode: string, functionCode: string): void {
        if (this._state.uniforms.includes(uniforms[0])) return;
        this._state.uniforms.push(...uniforms);
        this._state.samplers.push(...textures);
        this._state._uniformDeclaration += uniformCode;
        this._state._emitFunction(uniforms[0], functionCode, "");
    }

    /** Functions are written once, however many blocks ask for the same key. */
    public functions(key: string, code: string): void {
        this._state._emitFunction(key, toLanguage(code, this.isWgsl), `// ${key}`);
    }

    public code(code: string): void {
        this._state.compilationString += `${toLanguage(code, this.isWgsl)}\n`;
    }

    /** Puts code into what a stock block has written, before the last place where `marker` stands. */
    public codeBefore(marker: string, code: string): void {
        const written = this._state.compilationString;
        const at = written.lastIndexOf(marker);
        if (at < 0) return this.fail(`This version of Babylon writes no "${marker}", which the terrain relies on.`);
        this._state.compilationString = `${written.slice(0, at)}${toLanguage(code, this.isWgsl)}\n${written.slice(at)}`;
    }

    /** Fails the build. Throwing would leave the material waiting for ever for its build to end. */
    public fail(reason: string): void {
        this._state.sharedData.raiseBuildError(reason);
    }

    /** A name that no other block has. */
    public freeName(stem: string): string {
        return this._state._getFreeVariableName(stem);
    }

    /** Declares an output, and returns its variable. */
    public output(port: NodeMaterialConnectionPoint, expression: string): string {
        this.code(`${this._state._declareOutput(port)} = ${expression};`);
        return port.associatedVariableName;
    }
}
