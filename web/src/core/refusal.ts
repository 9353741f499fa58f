import type { Fault } from "../../generated/core";

/** An error with a remedy, for the user to read. */
export class Refusal extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }

  static of(message: string, remedy: string): Refusal {
    return new Refusal({ message, remedy, position: undefined, excerpt: undefined });
  }
}
