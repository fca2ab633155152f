import type { Accounts } from './accounts.js';
import type { Records } from './records.js';
import type { Seal } from './seal.js';
import type { Settings } from './settings.js';
import type { SignIns } from './sign-ins.js';

/** What the endpoints of one server share. */
export interface Parts {
  settings: Settings;
  seal: Seal;
  records: Records;
  accounts: Accounts;
  signIns: SignIns;
  /** What the page calls the application. */
  name: string;
  scopesInUse(this: void): Iterable<string>;
}
