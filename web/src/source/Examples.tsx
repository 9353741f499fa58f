// The project's example files, to start from.

import corner from "../../../examples/corner.toml?raw";
import crews from "../../../examples/crews.dlx?raw";
import day from "../../../examples/day.json?raw";
import layout from "../../../examples/layout.txt?raw";
import pentominoes from "../../../examples/pentominoes.toml?raw";
import queens from "../../../examples/queens.dlx?raw";
import small from "../../../examples/small.txt?raw";
import soma from "../../../examples/soma.toml?raw";
import square from "../../../examples/square.toml?raw";
import { Choice } from "../controls";
import { useStored } from "../stored";
import { plain, type Source } from "./useSource";

export { layout, small };

const EXAMPLES: [string, string][] = [
  [small, "A small layout"],
  [layout, "A double-six layout"],
  [square, "Three pieces in a square"],
  [soma, "The Soma cube"],
  [pentominoes, "The twelve pentominoes"],
  [queens, "Four queens, in DLX"],
  [crews, "Crews with costs, in DLX"],
  [corner, "A small Pips board"],
  [day, "A day of Pips"],
];

/** The user's own text is stored under `ownKey` while an example takes its place. */
export function Examples({ source, ownKey }: { source: Source; ownKey: string }) {
  const [own, setOwn] = useStored(ownKey, plain(""));
  const example = source.file ? undefined : EXAMPLES.find(([text]) => text === source.typed.text)?.[0];
  const choose = (text: string | undefined): void => {
    if (!EXAMPLES.some(([known]) => known === source.typed.text)) setOwn(source.typed);
    source.setFile(undefined);
    source.setTyped(text === undefined ? own : plain(text));
  };
  return (
    <Choice
      label="Puzzle"
      value={example}
      choices={[...EXAMPLES, [undefined, "Your own"]]}
      onChange={choose}
    />
  );
}
