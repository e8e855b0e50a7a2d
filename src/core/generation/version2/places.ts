import { createRun } from "../gullies.js";

/**
 * What is known of each point of a run. Each step of shaping is a short loop that fills in more, since an engine compiles short
 * loops better than one long one. Lengths are layout units.
 */
export class Places {
    /** The layout's channels, and the gradient of the uplift. */
    public readonly uplift = createRun();
    public readonly slopeX = createRun();
    public readonly slopeZ = createRun();
    public readonly inland = createRun();
    public readonly cliffs = createRun();

    /** From 0 outside all valleys to 1 on the floor of the greatest. */
    public readonly valley = createRun();
    /** The gradient of `valley`, smoothed so that it has no jump at a ridge. */
    public readonly valleySlopeX = createRun();
    public readonly valleySlopeZ = createRun();
    /** From 1 at a stream to 0 at the rim of its valley. It has no jump at a ridge either. */
    public readonly floor = createRun();
    /** From 0 to 1: the depth of the ravine that a stream has cut into its valley's floor. */
    public readonly ravine = createRun();

    /** The distance from the shore with all its detail. It is negative at sea. */
    public readonly shore = createRun();
}
