import { defineParser } from '@class2mcp/core';
import type { MyCompanyToolOptions } from './index.js';

export default defineParser<{ skuPrefix?: string }>(({ skuPrefix = 'MC' }) => ({
  marks: ['MyCompanyTool'],
  parseDescription({ decorators }) {
    const mark = decorators.find(({ name }) => name === 'MyCompanyTool');
    if (!mark) return undefined;
    const { summary, safe } = (mark.args[0] ?? {}) as Partial<MyCompanyToolOptions>;
    return { exposed: true, description: summary, annotations: { readOnlyHint: safe } };
  },
  parseParameter({ name, schema }) {
    if (name !== 'sku' || schema.type !== 'string') return undefined;
    return { description: `A product code, such as ${skuPrefix}-1.`, schema: { pattern: `^${skuPrefix}-\\d+$` } };
  },
}));
