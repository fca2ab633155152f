// Empty. It goes once internal/describe.ts no longer names it.
export type Unused = never;
