import { McpTool } from '@class2mcp/core';
import {
  ApiOperationSummary,
  type Context,
  controller,
  dependency,
  Get,
  Hook,
  HttpResponseForbidden,
  HttpResponseOK,
  HttpResponseUnauthorized,
  Post,
  ValidateBody,
  ValidateHeader,
  ValidatePathParam,
  ValidateQueryParam,
} from '@foal/core';

const PasswordRequired = () =>
  Hook(({ request }) => {
    const given = request.get('authorization');
    if (given === 'Bearer swordfish') return undefined;
    return given ? new HttpResponseForbidden({ error: 'wrong' }) : new HttpResponseUnauthorized({ error: 'missing' });
  });

export class Visits {
  total = 0;
}

export class Statistics {
  @dependency visits!: Visits;

  @McpTool()
  count(): number {
    return this.visits.total;
  }
}

export class SampleController {
  @dependency visits!: Visits;

  @Get('/secret')
  @PasswordRequired()
  secret() {
    return new HttpResponseOK({ secret: true });
  }

  @Get('/search')
  @ValidateQueryParam('word')
  search({ request }: Context) {
    return new HttpResponseOK({ word: request.query.word });
  }

  @Get('/tagged')
  @ValidateHeader('x-tag')
  tagged({ request }: Context) {
    return new HttpResponseOK({ tag: request.get('x-tag') });
  }

  @Get('/items/rival')
  rival() {
    return new HttpResponseOK({ rival: true });
  }

  @Get('/items/:id')
  @ValidatePathParam('id', { type: 'string' })
  one({ request }: Context) {
    return new HttpResponseOK({ id: request.params.id });
  }

  @Post('/items')
  @ApiOperationSummary('Adds an item.')
  @ValidateBody({ type: 'object', properties: { name: { type: 'string', maxLength: 20 } }, required: ['name'] })
  create({ request }: Context) {
    this.visits.total++;
    return new HttpResponseOK({ name: request.body.name });
  }
}

class ApiController {
  subControllers = [controller('/sample', SampleController)];
}

export class AppController {
  subControllers = [controller('/api', ApiController)];
}
