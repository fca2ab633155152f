export interface MyCompanyToolOptions {
  summary: string;
  /** It changes nothing. */
  safe?: boolean;
}

/** Marks a method for assistants. It records nothing: the parser reads it from the source. */
export function MyCompanyTool(_options: MyCompanyToolOptions): MethodDecorator {
  return () => {};
}
