import type { DtoHooks, DtoLibrary } from '../api/dto-library.js';
import { INTEGRATIONS } from '../integrations/index.js';
import type { Libraries } from './libraries.js';

/** The built-in libraries whose decorators check or convert DTOs. */
export const DTO_LIBRARIES: DtoLibrary[] = INTEGRATIONS.filter((one): one is DtoLibrary => 'directions' in one);

/** The project's own copy of each of them, where it has one. */
export const dtoHooksOf = (libraries: Libraries): DtoHooks[] =>
  DTO_LIBRARIES.flatMap((library) => library.open(libraries) ?? []);
