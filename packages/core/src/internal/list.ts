export { listProject } from '../list-project.js';
export type { Listing } from '../serve/listing.js';
