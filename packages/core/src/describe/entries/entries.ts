import type { Entry } from '../../catalog/catalog.js';
import { addAnswer, winner, winnersUnder } from '../plugins/chain.js';
import { toolScanOf } from '../select/exposure.js';
import { classNameOf, defaultName, nameInWords } from './naming.js';
import { overridesOf } from './overrides.js';
import { describeSignature } from './parameters.js';
import type { Selected } from '../select/select.js';
import type { ReadSignature } from './signature.js';
import type { Shapes } from '../types/shapes.js';
import type { DescribeState } from '../state.js';

/** An entry, and the method that it came from. */
export interface Described {
  entry: Entry;
  selected: Selected;
}

/** The entry of a selected method, with its class still to be numbered. Throws if it cannot be described. */
export function describeEntry(
  selected: Selected,
  signature: ReadSignature,
  shapes: Shapes,
  state: DescribeState,
): Entry {
  const { kind, declared, method, label, record, answers } = selected;
  const { parameters, result, route } = describeSignature(selected, signature, shapes);
  const bound = { class: -1, method: method.name, ...(method.static && { static: true as const }), label, parameters };
  if (kind === 'completion') {
    const { argument, ...target } = record.completions![0]!;
    return { kind, target, argument, ...bound };
  }
  const naming = { naming: state.options.naming, prefix: toolScanOf(selected)?.prefix };
  addAnswer(answers.fields, 'name', 'signature', defaultName(classNameOf(declared), method.name, naming));
  addAnswer(answers.fields, 'description', 'signature', nameInWords(method.name));
  const named = {
    name: winner<string>(answers, 'name')!,
    title: winner<string>(answers, 'title'),
    description: winner<string>(answers, 'description')!,
    ...bound,
    result,
    overrides: overridesOf(selected),
  };
  if (kind === 'resource') return { kind, uri: record.resource!.uri, ...named };
  return kind === 'prompt'
    ? { kind, ...named }
    : { kind, ...named, annotations: winnersUnder(answers, 'annotations'), route };
}
