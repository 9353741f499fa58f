// A Sudoku as it is typed: a character for each cell in reading order, which is a digit or `EMPTY`.

export const EMPTY = ".";
/** By its side, the rows and the columns of a grid's boxes. Larger grids have digits that take two keys. */
export const BOXES = new Map<number, [number, number]>([
  [4, [2, 2]],
  [6, [2, 3]],
  [9, [3, 3]],
]);

export function sideOf(cells: string): number {
  return Math.sqrt(cells.length);
}

/** What a typed or pasted character puts in a cell, if it means anything in a grid of this side. */
export function cellOf(character: string, side: number): string | undefined {
  if (/^[0.,_?*x -]$/.test(character)) return EMPTY;
  return Number(character) >= 1 && Number(character) <= side ? character : undefined;
}

/** The cells of a whole grid of any of the sizes. Spaces and rulers are passed over. */
export function pasted(text: string): string | undefined {
  const characters = text.match(/[^\s|+,;-]/g) ?? [];
  const side = Math.sqrt(characters.length);
  const cells = characters.map((character) => cellOf(character, side));
  return BOXES.has(side) && cells.every(Boolean) ? cells.join("") : undefined;
}

/** Whether the cell's digit is also elsewhere in its row, column or box. */
export function clashes(cells: string, place: number): boolean {
  const side = sideOf(cells);
  const [tall, wide] = BOXES.get(side) ?? [1, 1];
  const units = (own: number): number[] => {
    const [row, column] = [Math.floor(own / side), own % side];
    return [row, column, Math.floor(row / tall) * side + Math.floor(column / wide)];
  };
  const sees = (other: number): boolean => units(other).some((unit, kind) => unit === units(place)[kind]);
  return (
    cells[place] !== EMPTY &&
    cells.split("").some((digit, other) => other !== place && digit === cells[place] && sees(other))
  );
}
