// The colours of regions and pieces, which are the same in every view.

/** In degrees. A turn by it keeps any number of hues far apart. */
const GOLDEN_ANGLE = 137.5;

export function regionHue(place: number): number {
  return 300 + GOLDEN_ANGLE * place;
}

export function pieceHue(place: number): number {
  return 250 + GOLDEN_ANGLE * place;
}
