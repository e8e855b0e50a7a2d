import { addChoice, addFilePicker, addNumber, element, showMessage } from "../panel.js";
import { DEFAULT_DROP_SETTINGS, Drops, type DropPage, type DropSettings } from "./drops.js";
import { QuestionForm } from "./form.js";
import { ACCEPTED_FILES } from "./worldFromDrop.js";

/** Takes files that are dropped on the page or picked, and adds the panel's rows for them. */
export function addDropControls(showAsync: DropPage["showAsync"]): void {
    const form: QuestionForm = new QuestionForm(element("questions"), (answers) => void drops.answerAsync(answers));
    const drops = new Drops({
        showAsync,
        report(message, questions, values) {
            showMessage(message);
            form.ask(questions, values);
        },
    });
    const change = (changes: Partial<DropSettings>): void => void drops.changeAsync(changes);
    const { width, maxHeight, modelWidth, modelUp } = DEFAULT_DROP_SETTINGS;

    addFilePicker("Open", ACCEPTED_FILES, (files) => void drops.dropAsync(files));
    addNumber("Map width", width, (width) => change({ width }));
    addNumber("Map height", maxHeight, (maxHeight) => change({ maxHeight }));
    addChoice("Map colours", ["grey", "red", "terrain-rgb", "terrarium"] as const, "grey", (colours) =>
        change({ encoding: colours === "grey" ? undefined : colours }),
    );
    addNumber("Model width", modelWidth, (modelWidth) => change({ modelWidth }));
    addChoice("Model up", ["auto", "y", "z"], modelUp, (modelUp) => change({ modelUp }));
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
        event.preventDefault();
        void drops.dropAsync(Array.from(event.dataTransfer?.files ?? []));
    });
}
