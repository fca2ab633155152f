/** The token is at fault. The message is ours, and safe for the caller and the log. */
export class TokenRefused extends Error {
  override readonly name = 'TokenRefused';
}

/** The token could not be checked, through no fault of the caller's. */
export class IssuerUnavailable extends Error {
  override readonly name = 'IssuerUnavailable';
}
