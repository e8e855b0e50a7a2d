// Babylon moves matrices to a floating origin by replacing two methods for the whole page. It puts them back when any
// engine loses its last scene, though another engine's scene still needs them. Closing the Node Material Editor does that, since
// its preview has an engine of its own. The next frame would then throw.
import { OverrideMatrixFunctions } from "@babylonjs/core/Materials/floatingOriginMatrixOverrides.js";
import { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Gives a scene that has a floating origin its methods back, if it has lost them. */
export function restoreFloatingOrigin(scene: Scene): void {
    const { _updateMatrixForUniformOverride: override } = UniformBuffer.prototype as {
        _updateMatrixForUniformOverride?: unknown;
    };
    if (!override && scene.floatingOriginMode) OverrideMatrixFunctions();
}
