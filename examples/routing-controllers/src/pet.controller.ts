import { IsInt, Min, MinLength } from 'class-validator';
import {
  Authorized,
  Body,
  CurrentUser,
  Delete,
  Get,
  JsonController,
  OnUndefined,
  Param,
  Put,
  QueryParam,
} from 'routing-controllers';
import { OpenAPI } from 'routing-controllers-openapi';
import { Service } from 'typedi';
import { type Pet, PetStore } from './pet.store.js';

export class PetDetails {
  @MinLength(2)
  name!: string;

  @IsInt()
  @Min(0)
  age!: number;
}

@Service()
@JsonController('/pets')
export class PetController {
  constructor(private readonly store: PetStore) {}

  @Get()
  @OpenAPI({
    summary: 'Searches the pets.',
    parameters: [{ in: 'query', name: 'name', description: 'Part of the name.' }],
  })
  search(@QueryParam('name') text: string = '', @QueryParam('age') age?: { min: number }): Pet[] {
    return [...this.store.pets.values()].filter((pet) => pet.name.includes(text) && pet.age >= (age?.min ?? 0));
  }

  @Get('/:id')
  findOne(@Param('id') id: number): Pet {
    return this.store.find(id);
  }

  @Put('/:id')
  @Authorized()
  save(@Param('id') id: number, @Body({ required: true }) details: PetDetails, @CurrentUser() owner: string): Pet {
    this.store.pets.set(id, { id, name: details.name, age: details.age, owner });
    return this.store.find(id);
  }

  @Delete('/:id')
  @Authorized('admin')
  @OnUndefined(204)
  remove(@Param('id') id: number): void {
    this.store.pets.delete(id);
  }
}
