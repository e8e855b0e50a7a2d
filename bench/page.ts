import * as budgetCases from "./budgetCases.js";
import * as editCases from "./editCases.js";
import * as featureCases from "./featureCases.js";
import * as frameCases from "./frameCases.js";
import * as loadingCases from "./loadingCases.js";
import * as lodCases from "./lodCases.js";
import * as meshCases from "./meshCases.js";
import * as mipCases from "./mipCases.js";
import * as natureCases from "./natureCases.js";
import * as offsetCases from "./offsetCases.js";
import * as scatterCases from "./scatterCases.js";
import * as shadowCases from "./shadowCases.js";
import * as playCases from "./playCases.js";
import * as scaleCases from "./scaleCases.js";
import * as switchCases from "./switchCases.js";
import * as tilesCases from "./tilesCases.js";
import * as voxelCases from "./voxelCases.js";
import * as voxelMeshCases from "./voxelMeshCases.js";
import * as waterCases from "./waterCases.js";
import * as woodsCases from "./woodsCases.js";

Object.assign(globalThis, {
    cases: {
        ...loadingCases,
        ...lodCases,
        ...meshCases,
        ...budgetCases,
        ...scaleCases,
        ...frameCases,
        ...editCases,
        ...featureCases,
        ...mipCases,
        ...natureCases,
        ...offsetCases,
        ...playCases,
        ...scatterCases,
        ...shadowCases,
        ...switchCases,
        ...tilesCases,
        ...voxelCases,
        ...voxelMeshCases,
        ...waterCases,
        ...woodsCases,
    },
});
