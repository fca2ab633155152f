import { expect } from 'chai';
import { nameSays } from '../dist/describe/select/guard-names.js';

const NAMES = {
  routes: `get httpGet httpDelete GetMapping del Query Mutation ResolveField Resolver RestController controller Route
    WebSocketGateway MessagePattern`,
  guards: `UseGuards Authorized authenticate JWTRequired RequiresAuth OAuthScopes hasRole Roles PermissionRequired UseBefore
    Use withMiddleware intercept UseInterceptors Throttle RateLimit Security Secured CheckPolicies AdminOnly ApiKeyAuth Hook
    DenyAll CheckAccess OwnerOnly VerifyToken HasPrivilege auth.user acl:rules`,
  nothing: `Service Injectable Transactional Cron OnEvent Cacheable Author GetUser SoftDelete RetryPolicy Public Rollback
    UseRequestContext scoped Scope ApiBearerAuth ApiSecurity SkipThrottle SkipAuth McpTool Trace AccessLog
    ReadOnly CanRetry CheckHealth`,
};

describe("a decorator's name", () => {
  for (const [says, names] of Object.entries(NAMES)) {
    it(`says ${says}`, () => {
      expect(names.split(/\s+/).filter((name) => (nameSays(name) ?? 'nothing') !== says)).to.deep.equal([]);
    });
  }
});
