/** In an input the old schema sends and the new one receives. In an output it is the other way round. */
export type Direction = 'input' | 'output';

type Fault =
  /** A type or a value that may be sent, and is not received. */
  | { kind: 'type' | 'value'; what: string }
  /** A keyword of the receiver's that the sender does not guarantee. */
  | { kind: 'rule'; what: string }
  /** A property that the receiver needs, and the sender may leave out. */
  | { kind: 'required' }
  /** A property that the old schema has and the new one lacks. */
  | { kind: 'removed' }
  | { kind: 'intricate' };

export interface Difference {
  /** Such as `.lines[].sku`. */
  path: string;
  /** One object wherever a shared type is met, so that it is told once. */
  fault: Fault;
}

export function here(fault: Fault): Difference[] {
  return [{ path: '', fault }];
}

export function rule(keyword: string, value: unknown): Difference[] {
  return here({ kind: 'rule', what: `${keyword}: ${JSON.stringify(value)}` });
}

export function below(step: string, differences: Difference[]): Difference[] {
  return differences.map(({ path, fault }) => ({ path: step + path, fault }));
}

export function propertyStep(name: string): string {
  return /^[\p{L}_$][\p{L}\p{N}_$-]*$/u.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
}

/** Ends a sentence that starts with the place. */
export function predicateOf(fault: Fault, direction: Direction): string {
  const input = direction === 'input';
  switch (fault.kind) {
    case 'type':
    case 'value':
      return input ? `no longer takes ${fault.what}` : `may now be ${fault.what}`;
    case 'rule':
      return input ? `has a new or stricter rule (${fault.what})` : `no longer keeps to a rule (${fault.what})`;
    case 'required':
      return input ? 'is now required' : 'may now be missing';
    case 'removed':
      return input ? 'is no longer taken' : 'is no longer sent';
    case 'intricate':
      return 'has changed, and has too many alternatives to compare';
  }
}
