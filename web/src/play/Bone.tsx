// Bones as they are drawn: on the board, in a tray and on keys.

/** By number of pips, the places of the dots in a square of three by three. */
const DOTS = ["", "4", "26", "246", "0268", "02468", "023568", "0234568", "01235678", "012345678"];

export function End({ pips, asDigit = false }: { pips: number; asDigit?: boolean }) {
  const dots = asDigit ? undefined : DOTS[pips];
  return (
    <svg class="end" viewBox="0 0 24 24" aria-hidden="true">
      {dots === undefined ? (
        <text x={12} y={17}>
          {pips}
        </text>
      ) : (
        Array.from(dots, Number).map((place) => (
          <circle key={place} cx={6 + 6 * (place % 3)} cy={6 + 6 * Math.floor(place / 3)} r={2.3} />
        ))
      )}
    </svg>
  );
}

export function Ends({ pips, asDigits }: { pips: readonly number[]; asDigits?: boolean }) {
  return (
    <>
      {pips.map((own, end) => (
        <End key={end} pips={own} asDigit={asDigits} />
      ))}
    </>
  );
}
