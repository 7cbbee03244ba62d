// Converts between JavaScript's milliseconds and the C API's nanoseconds.

/** The longest span that an option may have, in milliseconds. It is about 11 days. */
export const LONGEST_SPAN = 1e9;

export const toNanoseconds = (milliseconds = 0): bigint => BigInt(Math.round(milliseconds * 1e6));
export const toMilliseconds = (nanoseconds: bigint): number => Number(nanoseconds) / 1e6;
