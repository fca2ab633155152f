// Counts the cases of the JSON Schema Test Suite that `createModel` agrees with:
// `npm run bench -- json-schema-suite FOLDER`, where FOLDER holds files of the suite's tests/draft2020-12.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createModel } from '@class2mcp/bridge';

if (!process.argv[2]) throw new Error("Give the folder of the suite's 2020-12 files.");
const folder = resolve(process.env.INIT_CWD ?? '.', process.argv[2]);

function verdict(schema, data) {
  try {
    return createModel(schema).check(data).length === 0;
  } catch (error) {
    return error.message;
  }
}

let [agreed, total] = [0, 0];
for (const file of readdirSync(folder).filter((name) => name.endsWith('.json'))) {
  for (const { schema, description, tests } of JSON.parse(readFileSync(join(folder, file), 'utf8'))) {
    // These refer to the suite's own web server, and no `$ref` is fetched.
    if (JSON.stringify(schema).includes('localhost:1234')) continue;
    for (const test of tests) {
      total++;
      if (verdict(schema, test.data) === test.valid) agreed++;
      else console.log(`${file}: ${description}: ${test.description}`);
    }
  }
}
console.log(`${agreed} of ${total}`);
