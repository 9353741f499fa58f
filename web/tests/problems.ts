// Problems that are written by a program.

export function lines(count: number, line: (place: number) => string): string {
  return Array.from({ length: count }, (_, place) => `${line(place)}\n`).join("");
}

export function queens(side: number): string {
  const heading = `${lines(side, (n) => `r${n} c${n}`)}| ${lines(2 * side, (n) => `a${n} b${n}`)}`.replaceAll(
    "\n",
    " ",
  );
  const option = (row: number, column: number): string =>
    `r${row} c${column} a${row + column} b${side + row - column}`;
  return `${heading}\n${lines(side * side, (n) => option(Math.floor(n / side), n % side))}`;
}
