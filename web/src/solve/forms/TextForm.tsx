// Any text or file that the command reads.

import { useDesk } from "../../source/desk";
import { PuzzleChoice, SourceField } from "../../source/SourceField";
import { Questions } from "../Questions";

export function TextForm() {
  const desk = useDesk("solve", "A double-six layout");
  return (
    <Questions source={desk.source} flagFields={desk.flagFields}>
      <p>
        Choose an example, or paste or open a puzzle in any of{" "}
        <a href="manual/docs/formats.html" target="_blank">
          these formats
        </a>
        . It stays on this device.
      </p>
      <PuzzleChoice desk={desk} />
      <SourceField desk={desk} />
    </Questions>
  );
}
