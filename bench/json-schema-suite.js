// Counts the cases of the JSON Schema Test Suite that each of the two validators agrees with, and its CPU time:
// `npm run bench -- json-schema-suite FOLDER`, where FOLDER holds files of the suite's tests/draft2020-12.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createModel } from '@class2mcp/bridge';
import { checkJsonSchema } from '@class2mcp/core/internal/run';

if (!process.argv[2]) throw new Error("Give the folder of the suite's 2020-12 files.");
const folder = resolve(process.env.INIT_CWD ?? '.', process.argv[2]);

const VALIDATORS = {
  "the bridge's (@cfworker/json-schema)": async (schema, data) => createModel(schema).check(data),
  "a served class's (Ajv)": (schema, data) => checkJsonSchema(schema === false ? { not: {} } : { ...schema }, data),
};

const groups = readdirSync(folder)
  .filter((name) => name.endsWith('.json'))
  .flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).map((group) => ({ file, ...group })))
  // These refer to the suite's own web server, and no `$ref` is fetched.
  .filter(({ schema }) => !JSON.stringify(schema).includes('localhost:1234'));

for (const [name, issuesOf] of Object.entries(VALIDATORS)) {
  await issuesOf({}, null);
  const before = process.cpuUsage();
  const missed = [];
  for (const { file, schema, description, tests } of groups) {
    for (const test of tests) {
      const valid = await issuesOf(schema, test.data).then(({ length }) => length === 0, String);
      if (valid !== test.valid) missed.push(`  ${file}: ${description}: ${test.description}`);
    }
  }
  const { user, system } = process.cpuUsage(before);
  const total = groups.flatMap(({ tests }) => tests).length;
  console.log(`${name}: ${total - missed.length} of ${total}, in ${Math.round((user + system) / 1000)} ms of CPU`);
  console.log(missed.join('\n'));
}
