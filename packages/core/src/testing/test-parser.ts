import type { Awaitable, Class } from '../api/json.js';
import type { MethodFacts, ParameterFacts, Parser } from '../api/parser.js';

/** What one parser says of a method. A parameter or property that it says nothing of is not listed. */
export interface ParserReport extends MethodFacts {
  /** By name. A property's is its path, such as `order.lines[].sku`. */
  parameters: Record<string, ParameterFacts>;
  /** The properties of the result, by path. Only there if the parser speaks of one. */
  result?: Record<string, ParameterFacts>;
}

/**
 * What a parser alone says of each method of a class, marked or not, by the method's name. A factory is given `{}`.
 *
 * @example
 * ```ts
 * const { level } = await testParser(parser, Stock);
 * assert.equal(level.parameters.sku.description, 'An Acme SKU.');
 * ```
 */
export async function testParser(
  parser: Parser | ((options: never) => Awaitable<Parser>),
  target: Class,
): Promise<Record<string, ParserReport>> {
  const { reportParser } = await import('../describe/plugins/parser-report.js');
  return reportParser(typeof parser === 'function' ? await parser({} as never) : parser, target);
}
