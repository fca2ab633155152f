/** The keys and indexes that lead to a part of a value. Empty for the value itself. */
export type Path = (string | number)[];

/** One thing that is wrong with a value. `message` follows the path: `must be a number`. */
export interface Issue {
  path: Path;
  message: string;
}
