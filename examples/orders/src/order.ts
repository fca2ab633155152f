import { ArrayMinSize, IsInt, Matches, Max, Min, MinLength, ValidateNested } from 'class-validator';

export enum Status {
  Open = 'open',
  Shipped = 'shipped',
  Cancelled = 'cancelled',
}

export interface Order {
  id: number;
  customerId: string;
  status: Status;
  placedAt: Date;
  lines: { sku: string; quantity: number; priceCents: number }[];
  totalCents: number;
}

export class NewLine {
  /** The product's code. */
  @Matches(/^[A-Z]+-\d+$/)
  sku!: string;

  /** How many to order. */
  @IsInt()
  @Min(1)
  @Max(99)
  quantity: number = 1;
}

export class NewOrder {
  /** The customer's account number. */
  @MinLength(2)
  customerId!: string;

  /** What to order. */
  @ArrayMinSize(1)
  @ValidateNested({ each: true })
  lines!: NewLine[];
}
