import { McpTool } from '@class2mcp/core';
import { Injectable } from '@nestjs/common';

export interface Article {
  id: number;
  title: string;
  tags: string[];
}

@Injectable()
export class ArticlesService {
  readonly articles: Article[] = [
    { id: 1, title: 'Guards & pipes', tags: ['nest', 'security'] },
    { id: 2, title: 'Interceptors', tags: ['nest'] },
  ];

  /** Lists the tags in use. No route offers this. */
  @McpTool({ readOnlyHint: true })
  tags(): string[] {
    return [...new Set(this.articles.flatMap(({ tags }) => tags))];
  }
}
