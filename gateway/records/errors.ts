/** An action has taken effect, and a power cut would undo it. */
export class NotStoredError extends Error {}

/** The records cannot be read at present. */
export class UnavailableError extends Error {}
