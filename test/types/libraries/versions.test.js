import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { text } from '../../support/clients.js';
import { project, root } from '../../support/project.js';

const under = fileURLToPath(new URL('.', import.meta.url));

const SOURCE = `import 'reflect-metadata';
import { McpTool } from '@class2mcp/core';
import { Exclude, Expose, Transform, Type } from 'class-transformer';
import { IsCreditCard, IsOptional, IsString, Length, Min, ValidateNested } from 'class-validator';
export class Line { @Min(1) quantity!: number; @IsOptional() @IsCreditCard() card?: string; }
export class Order {
  @Transform(TRIM) @Length(2, 4) sku!: string;
  @IsString() note?: string;
  @ValidateNested({ each: true }) @Type(() => Line) lines!: Line[];
}
export class User { @Expose({ name: 'user_name' }) name = 'ann'; @Exclude() secret = 'plum'; }
export class Shop {
  @McpTool({ name: 'place' }) place(order: Order): string { return order.sku; }
  @McpTool({ name: 'me' }) me(): unknown { return new User(); }
}`;

/** A project with its own copy of each library, taken from the folder that is given for it. */
function projectWith(folders, trim = '({ value }: any) => value.trim()') {
  const made = project({ 'src/shop.ts': SOURCE.replace('TRIM', trim) }, { under, manifest: { type: 'commonjs' } });
  for (const [name, folder] of Object.entries(folders)) {
    const filter = (path) => !/[\\/]esm\w*$|\.(map|min\.js)$/.test(path);
    cpSync(folder, join(made.dir, 'node_modules', name), { recursive: true, filter });
  }
  return made;
}

describe('earlier versions of class-validator and class-transformer', () => {
  const POSITIONAL = '(value: any) => value.trim()';
  for (const [validator, transformer, trim] of [
    ['0.11', '0.2', POSITIONAL],
    ['0.12', '0.3', POSITIONAL],
    ['0.13', '0.4'],
  ]) {
    it(`are read, as ${validator} and ${transformer}`, async () => {
      const folders = {
        'class-validator': join(under, 'node_modules', `class-validator-${validator}`),
        'class-transformer': join(under, 'node_modules', `class-transformer-${transformer}`),
      };
      const { call, tools } = await projectWith(folders, trim).serve();
      const { properties, required } = tools.place.inputSchema;
      expect(properties.sku).to.eql({ type: 'string', minLength: 2, maxLength: 4 });
      expect(properties.lines.items.properties.quantity).to.eql({ type: 'number', minimum: 1 });
      expect([required, properties.lines.items.required]).to.eql([['sku', 'note', 'lines'], ['quantity']]);
      const place = async (line) => text(await call('place', { sku: '  mug ', note: '', lines: [line] }));
      expect(await place({ quantity: 1 })).to.equal('mug');
      expect(await place({ quantity: 1, card: '1' })).to.match(/:\n- lines\[0\]\.card: must be a credit card$/);
      expect(JSON.parse(text(await call('me')))).to.eql({ user_name: 'ann' });
    });
  }
});

describe('a private member that an upgrade has renamed', () => {
  const renaming = (name, member, ...files) => {
    const made = projectWith({ [name]: join(root, 'node_modules', name) });
    for (const file of files) {
      const path = join(made.dir, 'node_modules', name, 'cjs', file);
      expect(readFileSync(path, 'utf8')).to.include(member);
      writeFileSync(path, readFileSync(path, 'utf8').replaceAll(member, 'renamed'));
    }
    return made;
  };

  it('stops the start, where an excluded secret would be sent', () =>
    renaming('class-transformer', '_excludeMetadatas', 'MetadataStorage.js').fails(
      ['serve', 'src'],
      /class-transformer cannot be read: its registry has no _excludeMetadatas.*\[unreadable-registry\]/,
    ));

  it('stops the start, where a rule would be skipped', () =>
    renaming(
      'class-validator',
      'getTargetValidationMetadatas',
      'metadata/MetadataStorage.js',
      'validation/ValidationExecutor.js',
    ).fails(['serve', 'src'], /Order\n.*class-validator.*\[unreadable-registry\]/));
});
