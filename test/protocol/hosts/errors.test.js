import { expect } from 'chai';
import { text } from '../../support/clients.js';
import { project } from '../../support/project.js';

/** The expression that is thrown, and what the model reads. */
const SHOWN = [
  [`new NotFoundException('No such order')`, 'No such order'],
  [`new BadRequestException(['sku is empty', 'size is odd'])`, 'sku is empty; size is odd'],
  [`new BadRequestException({ message: 'Invalid', fields: ['sku'] })`, '{"message":"Invalid","fields":["sku"]}'],
  [`createError(403, 'Not yours')`, 'Not yours'],
  [`new errorCodes.FST_ERR_NOT_FOUND()`, 'Not Found'],
  [`conflict('Too late')`, 'Too late'],
  [`new HTTPException(410, { message: 'Gone for good' })`, 'Gone for good'],
];
const MASKED = [
  `new InternalServerErrorException('swordfish')`,
  `createError(502, 'swordfish')`,
  `createError(400, 'swordfish', { expose: false })`,
  `badImplementation('swordfish')`,
  `new HTTPException(500, { message: 'swordfish' })`,
];

const SOURCE = `import { McpTool } from '@class2mcp/core';
import { badImplementation, conflict } from '@hapi/boom';
import { BadRequestException, InternalServerErrorException, NotFoundException } from '@nestjs/common';
import { errorCodes } from 'fastify';
import { HTTPException } from 'hono/http-exception';
import createError from 'http-errors';
const ERRORS = [${[...SHOWN.map(([thrown]) => thrown), ...MASKED].join(', ')}];
export class Faults { @McpTool() raise(at: number): void { throw ERRORS[at]; } }`;

describe("the frameworks' own errors", () => {
  let call;
  before(async () => ({ call } = await project({ 'src/faults.ts': SOURCE }, { under: import.meta.dirname }).serve()));

  for (const [at, [thrown, message]] of SHOWN.entries()) {
    it(`shows ${thrown}`, async () => {
      const result = await call('faults_raise', { at });
      expect([result.isError, text(result)]).to.deep.equal([true, message]);
    });
  }
  for (const [at, thrown] of MASKED.entries()) {
    it(`masks ${thrown}`, async () => {
      expect(text(await call('faults_raise', { at: SHOWN.length + at }))).to.match(
        /^The tool failed with an internal error/,
      );
    });
  }
});
