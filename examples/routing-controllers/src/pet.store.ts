import { NotFoundError } from 'routing-controllers';
import { Service } from 'typedi';

export interface Pet {
  id: number;
  name: string;
  age: number;
  owner?: string;
}

@Service()
export class PetStore {
  readonly pets = new Map<number, Pet>([
    [1, { id: 1, name: 'Rex', age: 7 }],
    [2, { id: 2, name: 'Tom & Co', age: 2 }],
  ]);

  find(id: number): Pet {
    const pet = this.pets.get(id);
    if (!pet) throw new NotFoundError(`No pet ${id}`);
    return pet;
  }
}
