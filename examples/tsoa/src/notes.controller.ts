import {
  Body,
  BodyProp,
  Controller,
  Delete,
  Get,
  Hidden,
  Patch,
  Path,
  Put,
  Queries,
  Query,
  RequestProp,
  Route,
  Security,
} from '@tsoa/runtime';

export interface Draft {
  /**
   * What the note says.
   * @minLength 1
   */
  text: string;
  /** @isInt */
  stars?: number;
  tags?: string[];
}

export interface Note extends Draft {
  slug: string;
  author: string;
}

export interface NoteFilter {
  author?: string;
  tags?: string[];
}

const notes = new Map<string, Note>([['welcome', { slug: 'welcome', author: 'admin', text: 'Hello', tags: ['a&b'] }]]);

function find(slug: string): Note {
  const note = notes.get(slug);
  if (!note) throw Object.assign(new Error(`No note ${slug}`), { status: 404 });
  return note;
}

@Route('notes')
export class NotesController extends Controller {
  /** Lists the notes that match. */
  @Get()
  list(@Queries() filter: NoteFilter): Note[] {
    const { author, tags = [] } = filter;
    const matches = (note: Note) =>
      (author ?? note.author) === note.author && tags.every((tag) => note.tags?.includes(tag));
    return [...notes.values()].filter(matches);
  }

  @Get('backup')
  @Hidden()
  backup(): Note[] {
    return [...notes.values()];
  }

  /**
   * Reads one note.
   * @param length How much of its text to give.
   * @isInt length
   * @minimum length 1
   */
  @Get('{slug}')
  read(slug: string, @Query('max') length?: number): Note {
    const note = find(slug);
    return { ...note, text: note.text.slice(0, length) };
  }

  /** @summary Writes a note. */
  @Put('{slug}')
  @Security('bearer')
  write(@Path() slug: string, @Body() draft: Draft, @RequestProp() user: string): Note {
    notes.set(slug, { ...draft, slug, author: user });
    return find(slug);
  }

  @Patch('{slug}')
  @Security('bearer')
  rate(@Path() slug: string, @BodyProp() stars: number): Note {
    return Object.assign(find(slug), { stars });
  }

  @Delete('{slug}')
  @Security('bearer', ['admin'])
  remove(@Path() slug: string): void {
    notes.delete(slug);
  }
}
