/** Written by `plugins/pieces.ts`. */
declare module "virtual:pieces" {
  const sets: ReturnType<typeof import("../../../generated/core").pieceSets>;
  export default sets;
}
