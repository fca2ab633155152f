// What the driver asks of a contestant: node CONTESTANT.js PROJECT [PORT]. Without a port, it serves stdio.
import { pathToFileURL } from 'node:url';

export const port = process.argv[3] && Number(process.argv[3]);

/** More options for `createMcpApp`. */
export const options = JSON.parse(process.env.BENCH_OPTIONS ?? '{}');

export const fromProject = async (file) => (await import(pathToFileURL(`${process.argv[2]}/${file}`).href)).default;
