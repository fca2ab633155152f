/** State that several nodes share. */
export interface Store {
  close(): Promise<void>;
}
