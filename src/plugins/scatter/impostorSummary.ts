import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Area } from "../../core/soil/soilPlan.js";

/** The upright cylinder that holds a model at a scale of 1, in metres from its origin. */
export interface Crown {
    radius: number;
    bottom: number;
    top: number;
}

/** The objects of one square of ground. Squares may overlap, but no object is in two. */
export interface SummaryTile {
    readonly area: Area;
    /** Rises when the square is given other objects. */
    readonly revision: number;
    /** Visits each object's foot, in the terrain's space, with its scale and the distance up to which it is drawn. */
    forEachObject(visit: (x: number, y: number, z: number, scale: number, reach: number) => void): void;
}

/** What a layer with impostors tells the plugins that put its shadow and its colour on the ground. */
export interface ImpostorSummary {
    readonly crown: Crown;
    /** The mean unlit colour, in gamma space and with the mean tint. It is undefined until the impostor has been baked. */
    readonly meanColor: Color3 | undefined;
    /** The loaded tiles that have objects. */
    readonly tiles: readonly SummaryTile[];
    /** Rises whenever a tile comes, goes or changes. */
    readonly revision: number;
}
