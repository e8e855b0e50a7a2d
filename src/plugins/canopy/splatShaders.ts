// Each tree is a quad that runs from its foot away from the sun. It writes the height of the top of its shadow, and the highest wins.
import { float, toLanguage } from "../../babylon/shaderDialect.js";
import { TREE_SPAN } from "./treeList.js";

// `splatSun` is the level direction in which shadows fall, and the tangent and the sine of the sun's elevation.
// `splatLevel` is the level's width and a texel's, in metres.
export const SPLAT_UNIFORMS = ["splatSun", "splatLevel"];

const VERTEX = `
// Height, radius, the height at which it is widest, and roundness.
vec4 crownOf(vec4 tree, vec4 outline) {
    float height = tree.w * ${float(TREE_SPAN.height)};
    return vec4(height, max(height * outline.x * ${float(TREE_SPAN.radius)}, 0.001), height * outline.y, outline.z);
}

// Metres across and along the shadow from the foot, the height of the foot, and how far along the quad ends.
vec4 spotOf(vec2 corner, vec4 tree, vec4 crown) {
    float reach = crown.y + 1.6 * max(0.4 * crown.y, $splatLevel.y);
    // The shadow is long enough for ground that falls away from the tree.
    float end = reach + crown.x * min(2.0 / $splatSun.z, 18.0);
    return vec4(corner.x * reach, mix(-reach, end, 0.5 + 0.5 * corner.y), (tree.y - 0.5) * ${float(TREE_SPAN.y)}, end);
}

vec4 clipOf(vec4 tree, vec4 spot) {
    vec2 offset = spot.x * vec2($splatSun.y, -$splatSun.x) + spot.y * $splatSun.xy;
    return vec4(4.0 * (tree.xz - 0.5) + 2.0 * offset / $splatLevel.x, 0.5, 1.0);
}`;

const FRAGMENT = `
// Beyond the crown the height goes on falling, over at least a texel, so that filtering gives a smooth edge.
float crownHeight(vec2 offset, vec4 crown) {
    float away = length(offset);
    float share = min(away / crown.y, 1.0);
    float top = mix(crown.z, crown.x, mix(1.0 - share, sqrt(max(1.0 - share * share, 0.0)), crown.w));
    return top - crown.x * max(away - crown.y, 0.0) / max(0.4 * crown.y, $splatLevel.y);
}

vec4 splat(vec4 spot, vec4 crown) {
    // The highest ray grazes the crown over its middle, on its far shoulder, or right over this place.
    float behind = max(spot.y, 0.0);
    float shoulder = min(behind, $splatSun.w * sqrt(max(crown.y * crown.y - spot.x * spot.x, 0.0)));
    float overMiddle = crownHeight(vec2(spot.x, spot.y - behind), crown) - behind * $splatSun.z;
    float overShoulder = crownHeight(vec2(spot.x, spot.y - behind + shoulder), crown) - (behind - shoulder) * $splatSun.z;
    float top = max(max(overMiddle, overShoulder), crownHeight(spot.xy, crown));
    // The shadow sinks into the ground before its quad ends.
    float ending = max(4.0 * behind / spot.w - 3.0, 0.0);
    top -= 2.0 * crown.x * ending * ending;

    float spread = crown.y + 1.5 * max(0.4 * crown.y, $splatLevel.y);
    float cover = (1.0 - smoothstep(0.3 * spread, spread, length(spot.xy))) * min(1.6 * crown.y / spread, 1.0);
    return vec4(spot.z + top, cover, 0.0, 1.0);
}`;

export function splatShaders(isWgsl: boolean): { vertexShader: string; fragmentShader: string } {
    const declare = (kind: string, names: string[]): string =>
        names.map((name) => (isWgsl ? `${kind} ${name}: vec4f;` : `${kind} vec4 ${name};`)).join("\n");
    const shared = [declare("uniform", SPLAT_UNIFORMS), declare("varying", ["vSpot", "vCrown"])];
    const vertexMain = isWgsl
        ? `attribute position: vec2f;
@vertex
fn main(input: VertexInputs) -> FragmentInputs {
vertexOutputs.vCrown = crownOf(vertexInputs.tree, vertexInputs.outline);
vertexOutputs.vSpot = spotOf(vertexInputs.position, vertexInputs.tree, vertexOutputs.vCrown);
vertexOutputs.position = clipOf(vertexInputs.tree, vertexOutputs.vSpot);
}`
        : `attribute vec2 position;
void main(void) {
vCrown = crownOf(tree, outline);
vSpot = spotOf(position, tree, vCrown);
gl_Position = clipOf(tree, vSpot);
}`;
    return {
        vertexShader: [...shared, declare("attribute", ["tree", "outline"]), toLanguage(VERTEX, isWgsl), vertexMain].join("\n"),
        fragmentShader: [...shared, toLanguage(FRAGMENT, isWgsl), fragmentMain("splat($vSpot, $vCrown)", isWgsl)].join("\n"),
    };
}

/** Writes a shadow that lies far beneath any ground. */
export function clearShader(isWgsl: boolean): string {
    return fragmentMain(`vec4(${float(-TREE_SPAN.y)}, 0.0, 0.0, 1.0)`, isWgsl);
}

/** In `color`, a varying is written `$name`. */
function fragmentMain(color: string, isWgsl: boolean): string {
    if (!isWgsl) return `void main(void) {\ngl_FragColor = ${toLanguage(color, false)};\n}`;
    const value = toLanguage(color.replaceAll("$", "input."), true);
    return `@fragment\nfn main(input: FragmentInputs) -> FragmentOutputs {\nfragmentOutputs.color = ${value};\n}`;
}
