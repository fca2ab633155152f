// Works out what a route's request holds, before any type has been read.
import type { Problem } from '../../api/errors/problem.js';
import type { RouteAddress } from '../../catalog/route.js';
import { FORM, MULTIPART, type RouteCall } from '../../catalog/route-call.js';
import type { InternalMethodInfo } from '../plugins/own-records.js';
import type { ClassMethod } from '../select/class-method.js';
import type { DescribeState } from '../state.js';
import { isOptional } from '../types/obstacles.js';
import type { ValueReading } from '../types/reading.js';
import type { DocumentedKey } from './documented-keys.js';
import { filesOf, withoutFileKeys } from './files.js';
import { isHeaderArgument, isSentByServer } from './header-arguments.js';
import { allInputs, chooseAddress, declaredInputs } from './inputs.js';
import { describesHeader, LACKS_FILE, lacksHeader, lacksPart } from './lacking.js';
import { type RequestInput, unsupportedRoute } from './request-input.js';
import type { RoutedMethod } from './routed-method.js';
import type { DocumentedInput, InputHooks, InternalRouteInput, RoutedMethodInfo } from './route-hooks.js';

export type RouteMethod = ClassMethod & { info: InternalMethodInfo; swept?: true };

export interface RoutePlan {
  address: RouteAddress;
  inputs: RequestInput[];
  documented: DocumentedKey[];
  mediaType: string | undefined;
  styles: NonNullable<RouteCall['styles']>;
  warnings: Problem[];
}

/** JSON keeps each value's type, so it is chosen wherever it is taken. */
function chooseMediaType(types: string[], needsFile: boolean): string | undefined {
  const taken = types
    .map((type) => type.split(';')[0]!.trim().toLowerCase())
    .filter((type) => /^[\w.+-]+\/[\w.+-]+$/.test(type));
  const preferred = [
    (type: string) => type === 'application/json',
    (type: string) => type.endsWith('+json'),
    (type: string) => type === FORM,
  ];
  return needsFile ? MULTIPART : (preferred.map((isIt) => taken.find(isIt)).find(Boolean) ?? taken[0]);
}

/** What the application's own code does comes before what its documentation says. */
function stylesOf(inputs: RequestInput[], documented: DocumentedInput[]): RoutePlan['styles'] {
  const declared = inputs.map(({ place, style }) => ({ ...place, style }));
  const isDefault = ({ style }: (typeof declared)[number]): boolean => style?.as === 'parsed';
  const all = [...declared.filter((one) => !isDefault(one)), ...documented, ...declared.filter(isDefault)];
  return all.flatMap(({ in: part, key, style }) =>
    style && (part === 'query' || part === 'body') ? { in: part, ...(key !== undefined && { key }), style } : [],
  );
}

function headerWarnings({ record }: RouteMethod, unlisted: RequestInput[], { options }: DescribeState): Problem[] {
  return unlisted.flatMap(({ source, index = -1, place: { key } }) => {
    const isDescribed = record.parameters?.[index]?.mcpArg ?? record.mcpTool?.args?.[source.name];
    if (isDescribed) return describesHeader(key!);
    return isOptional({ source } as ValueReading) || isSentByServer(key!, options) ? [] : lacksHeader(key!, options);
  });
}

/** Throws a `ProjectError` if no tool can stand for the route. */
export function planRoute(selected: RouteMethod, routes: RoutedMethod, state: DescribeState): RoutePlan {
  const { parameters } = selected.method.signature();
  const said: InternalRouteInput[] = routes.inputs?.(parameters) ?? [];
  (selected.info as RoutedMethodInfo).inputs = said;
  const requests = state.chains.plugins.flatMap(({ id, parser }) => {
    const request = (parser as InputHooks).documentedRequest?.(selected.info);
    return request ? { ...request, by: id } : [];
  });
  const documented = requests.flatMap(({ inputs, by }) => inputs.map((input) => ({ ...input, by })));

  const chosen = chooseAddress(routes.addresses, said);
  const { files, isIncomplete } = filesOf(said, parameters, documented);
  const declared = declaredInputs(said, parameters).map((input) => withoutFileKeys(input, files));
  const all = [...allInputs(declared, chosen, documented), ...files];
  const unlisted = all.filter(({ place }) => place.in === 'header' && !isHeaderArgument(place.key!, state.options));
  const inputs = all.filter((input) => !unlisted.includes(input));
  const has = (part: string): boolean => inputs.some(({ place }) => place.in === part);

  const documentedTypes = requests.flatMap((request) => request.mediaTypes);
  const mediaTypes = documentedTypes.length > 0 ? documentedTypes : said.flatMap((input) => input.mediaType ?? []);
  const mediaType = chooseMediaType(
    mediaTypes,
    files.some(({ source }) => !source.optional),
  );
  const hasBody = has('body') || has('file');
  if (mediaType === MULTIPART && !hasBody && !isIncomplete)
    throw unsupportedRoute('takes a file whose form field is not known');

  const unread = selected.record.mcpTool?.input ? [] : said.filter((input) => input.isRead && !has(input.in));
  return {
    address: chosen.verb === 'ALL' ? { ...chosen, verb: hasBody ? 'POST' : 'GET' } : chosen,
    inputs,
    documented,
    mediaType: hasBody ? mediaType : undefined,
    styles: stylesOf(inputs, documented),
    warnings: [
      ...headerWarnings(selected, unlisted, state),
      ...unread.map((input) => lacksPart(input.in)),
      ...(isIncomplete ? [LACKS_FILE] : []),
    ],
  };
}
