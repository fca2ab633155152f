import { Controller, DefaultValuePipe, Get, NotFoundException, Param, ParseIntPipe, Query } from '@nestjs/common';
import { type Article, ArticlesService } from './articles.service';

@Controller('articles')
export class ArticlesController {
  constructor(private readonly service: ArticlesService) {}

  /**
   * Searches the articles.
   * @param text Part of the title.
   */
  @Get()
  search(
    @Query('limit', new DefaultValuePipe(10), ParseIntPipe) limit: number,
    @Query('q') text: string = '',
  ): Article[] {
    return this.service.articles.filter(({ title }) => title.includes(text)).slice(0, limit);
  }

  @Get(':id')
  findOne(@Param('id', ParseIntPipe) id: number): Article {
    const article = this.service.articles.find((each) => each.id === id);
    if (!article) throw new NotFoundException(`No article ${id}`);
    return article;
  }
}
