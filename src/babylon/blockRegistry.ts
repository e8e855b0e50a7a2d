// Tells Babylon's parser and its Node Material Editor about our blocks.
import { editableInPropertyPage, PropertyTypeForEdition } from "@babylonjs/core/Decorators/nodeDecorator.js";
import { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { GetClass, RegisterClass } from "@babylonjs/core/Misc/typeStore.js";

type BlockClass = { new (): NodeMaterialBlock; prototype: NodeMaterialBlock };

/** Lets Babylon create a block from a saved graph. */
export function registerBlock(block: BlockClass): void {
    RegisterClass(`BABYLON.${block.prototype.getClassName()}`, block);
}

/** Whether a name such as "BABYLON.AddBlock" is that of a block that Babylon can create. */
export function isRegisteredBlock(name: string): boolean {
    return GetClass(name)?.prototype instanceof NodeMaterialBlock;
}

/** Shows a block's property as a drop-down list in the editor. The property holds an index into `choices`. */
export function addEditorList(block: BlockClass, name: string, title: string, choices: readonly string[]): void {
    // Babylon adds this symbol where the browser lacks it.
    const key = Reflect.get(Symbol, "metadata") as symbol;
    const metadata = Object.create(Reflect.get(block, key) ?? null) as DecoratorMetadataObject;
    const decorate = editableInPropertyPage(title, PropertyTypeForEdition.List, "ADVANCED", {
        notifiers: { update: true, rebuild: true },
        options: choices.map((label, value) => ({ label, value })),
    });
    // Decorator syntax would tie users' builds to one flavour of decorators.
    decorate(undefined, { name, metadata });
    Object.defineProperty(block, key, { value: metadata });
}
