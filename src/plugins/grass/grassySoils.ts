// Chooses the soils that grass grows on, when the user has named none.
import type { SoilLook } from "../../core/soil/soilPlan.js";
import { builtInOf, type Soil } from "../../material/soils.js";

const GRASSY_NAME = /grass|meadow|lawn|turf|pasture|prairie|savann|steppe/i;
/** These are bare however green they are. */
const BARE_NAME = /moss|lichen|algae|water|rock|stone|cliff|road|path/i;

export function findGrassySoils(soils: readonly Soil[], looks: readonly SoilLook[]): string[] {
    return soils.filter((soil, index) => isGrassy(soil, looks[index])).map(({ name }) => name);
}

function isGrassy(soil: Soil, { color: [red, green, blue] }: SoilLook): boolean {
    const builtIn = builtInOf(soil);
    if (builtIn) return GRASSY_NAME.test(builtIn);
    if (GRASSY_NAME.test(soil.name)) return true;
    const isGreen = green > 1.05 * red && green > 1.2 * blue;
    return isGreen && !BARE_NAME.test(soil.name);
}
