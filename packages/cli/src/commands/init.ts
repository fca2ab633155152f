import { statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { didYouMean, formatLocation, isProjectError, messageOf, ProjectError } from '@class2mcp/core/internal';
import { findConfigFile } from '@class2mcp/core/internal/describe';
import { counted } from '../check/counted.js';
import { type Invocation, type Outcome, UsageError } from '../command.js';
import { type Ask, createAsk } from '../init/ask.js';
import { addServer } from '../init/client-file.js';
import { CLIENTS, serverEntry } from '../init/clients.js';
import { configText } from '../init/config-text.js';
import { type Review, reviewProject } from '../init/review.js';
import { type Survey, surveyProject } from '../init/survey.js';
import { plain, print, style } from '../terminal.js';
import { run as list } from './list.js';

const CONFIG_FILE = 'class2mcp.config.mjs';
const NONE = 'none';

const say = (line: string): void => print(plain(line));

function clientFault(name: string): string | undefined {
  if (Object.hasOwn(CLIENTS, name)) return undefined;
  const names = Object.keys(CLIENTS);
  return `There is no client "${name}". ${didYouMean(name, names)}The clients are ${names.join(', ')}.`;
}

function addToClient(clientName: string, { root, name }: Survey, config?: string): void {
  const client = CLIENTS[clientName]!;
  const file = client.file(root);
  // Clients put the server's name in front of each tool's, where few characters are allowed.
  const server = (name ?? basename(root)).replaceAll(/[^\w-]+/g, '-').replaceAll(/^[-_]+|-+$/g, '') || 'class2mcp';
  const isNew = addServer({ file, key: client.key, name: server, entry: serverEntry(client, root, config) });
  const shown = file.startsWith(root + sep) ? formatLocation({ file }) : file;
  say(isNew ? `Added the server "${server}" to ${shown}.` : `${shown} has the server "${server}" already.`);
}

async function confirmEntry({ root, framework, entry }: Survey, ask: Ask): Promise<string | undefined> {
  if (!framework) return undefined;
  const isFile = (path: string): boolean => statSync(resolve(root, path), { throwIfNoEntry: false })?.isFile() ?? false;
  const answer = await ask('Which file starts the application?', entry ?? NONE, (path) =>
    path === NONE || path === entry || isFile(path) ? undefined : `There is no file ${path}.`,
  );
  return answer === NONE ? undefined : relative(root, resolve(root, answer)).replaceAll(sep, '/');
}

async function chooseClasses({ unserved }: Review, ask: Ask): Promise<string[]> {
  if (unserved.length === 0) return [];
  const namesIn = (answer: string): string[] => (answer === NONE ? [] : answer.split(/[\s,]+/).filter(Boolean));
  const question = `These classes have no tools: ${unserved.join(', ')}.\nServe every public method of which?`;
  const answer = await ask(plain(question), NONE, (text) => {
    const unknown = namesIn(text).find((name) => !unserved.includes(name));
    return unknown && `${unknown} is not one of them. ${didYouMean(unknown, unserved)}`;
  });
  return namesIn(answer);
}

/** Without reading the routes, a config could not leave out those that take a password. */
async function reviewOrStop(survey: Survey): Promise<Review> {
  try {
    return await reviewProject(survey);
  } catch (error) {
    if (!isProjectError(error)) throw error;
    const message = 'The project could not be read, so nothing was written.';
    const fix = `Mend that and run this again; or write ${CONFIG_FILE} yourself, with "scan", "expose" and "routes".`;
    throw new ProjectError([...error.problems, { code: 'init-failed', message, fix }]);
  }
}

function writeConfig(file: string, text: string): void {
  try {
    writeFileSync(file, text, { flag: 'wx' });
  } catch (error) {
    const message = `The config cannot be written: ${messageOf(error)}.`;
    throw new ProjectError({
      code: 'cannot-write',
      location: { file },
      message,
      fix: "Check the folder's permissions.",
    });
  }
}

function report({ framework, entry }: Survey, { excluded, confirms }: Review): void {
  say(`Wrote ${CONFIG_FILE}. No source was changed.`);
  if (excluded.length > 0) say(`  Left out, as they handle sign-in, tokens or passwords: ${excluded.join(', ')}`);
  if (confirms.size > 0)
    say(`  ${counted(confirms.size, 'DELETE route')} will ask first: ${[...confirms.keys()].join(', ')}`);
  if (framework && !entry)
    say('  No entry file was found. Set "routes.entry" to the file that starts the application.');
}

function nextSteps(hasTools: boolean, client: string | undefined): string {
  // `--no` keeps npx from asking a registry for the name, in a folder where it is not installed.
  const command = (rest: string): string => style.cyan(`npx --no class2mcp ${rest}`);
  if (!hasTools)
    return `There are no tools yet. Put @McpTool() on a method, or see the config. Then: ${command('list')}`;
  const connect = client
    ? `Restart ${CLIENTS[client]!.title}, and it has these tools.`
    : `Add them to a client: ${command('init --client NAME')}  (${Object.keys(CLIENTS).join(', ')})`;
  return `${style.bold('Next')}\n  Try them in a browser: ${command('dev')}\n  ${connect}`;
}

export async function run({ flags }: Invocation): Promise<Outcome> {
  const fault = flags.client && clientFault(flags.client);
  if (fault) throw new UsageError(fault);
  const found = surveyProject(process.cwd());
  const existing = await findConfigFile(flags.config);
  if (existing && !flags.client) {
    const [message, fix] = ['The project has a config, and init replaces nothing.', 'Edit it, or add --client NAME.'];
    throw new ProjectError({ code: 'config-exists', location: { file: existing }, message, fix });
  }
  if (existing) {
    addToClient(flags.client!, found, flags.config || dirname(existing) !== found.root ? existing : undefined);
    return 0;
  }

  const ask = createAsk(flags.yes);
  say(
    `Found ${found.framework ? `a ${found.framework} application` : 'no HTTP framework'}, with its sources in ${found.scan}.`,
  );
  const survey = { ...found, entry: await confirmEntry(found, ask) };
  const review = await reviewOrStop(survey);
  const chosen = survey.framework ? [] : await chooseClasses(review, ask);
  const question = `Add the server to a client? ${Object.keys(CLIENTS).join(', ')}`;
  const answer = flags.client ?? (await ask(question, NONE, (name) => (name === NONE ? undefined : clientFault(name))));
  const client = answer === NONE ? undefined : answer;

  const config = join(survey.root, CONFIG_FILE);
  writeConfig(config, configText(survey, review, chosen));
  report(survey, review);
  if (client) addToClient(client, survey);
  const hasTools = review.served > 0 || chosen.length > 0;
  print('');
  if (hasTools) await list({ operand: '', paths: [], flags: { config } });
  print(`${hasTools ? '\n' : ''}${nextSteps(hasTools, client)}`);
  return 0;
}
