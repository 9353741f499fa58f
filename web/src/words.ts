/** "1 bone", "2 bones". A count may be text, since it can have any number of digits. */
export function counted(count: number | string, one: string, several = `${one}s`): string {
  return `${BigInt(count).toLocaleString("en")} ${String(count) === "1" ? one : several}`;
}
