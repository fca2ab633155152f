// The TypeScript that a user of class2mcp writes. peer-sources.js says the same in zod.
import { toolName } from './orders.js';

const types = (n) => `
export interface Address${n} {
  city: string;
  postcode: string;
}

export interface Receipt${n} {
  id: string;
  total: number;
  express: boolean;
}
`;

const method = (n) => `
  /**
   * Places an order with warehouse ${n}.
   * @param customer The customer's account number.
   * @param quantity How many of each item.
   * @param speed How fast to ship.
   * @param items The stock codes.
   * @param address Where to ship to.
   */
  @McpTool({ name: '${toolName(n)}' })
  async place${n}(
    customer: string,
    quantity: number,
    speed: 'economy' | 'standard' | 'express',
    items: string[],
    address: Address${n},
  ): Promise<Receipt${n}> {
    return { id: \`${n}-\${customer}-\${address.postcode}\`, total: quantity * items.length, express: speed === 'express' };
  }
`;

export const serviceSource = (numbers) => `import { McpTool } from '@class2mcp/core';
${numbers.map(types).join('')}
export class Warehouse${numbers[0]}Service {${numbers.map(method).join('')}}
`;

export const EXTRA_SERVICE = `import { McpContext, McpTool } from '@class2mcp/core';
import { Type } from 'class-transformer';
import { ArrayMinSize, IsIn, IsInt, IsString, Length, Max, Min, ValidateNested } from 'class-validator';

export class AddressDto {
  @IsString() @Length(1, 60) city!: string;
  @IsString() @Length(3, 10) postcode!: string;
}

export class OrderDto {
  @IsString() @Length(1, 40) customer!: string;
  @IsInt() @Min(1) @Max(1000) quantity!: number;
  @IsIn(['economy', 'standard', 'express']) speed!: 'economy' | 'standard' | 'express';
  @ArrayMinSize(1) @IsString({ each: true }) items!: string[];
  @ValidateNested() @Type(() => AddressDto) address!: AddressDto;
}

export interface Receipt {
  id: string;
  total: number;
  express: boolean;
}

export interface Order {
  customer: string;
  quantity: number;
  speed: 'economy' | 'standard' | 'express';
  items: string[];
  address: { city: string; postcode: string };
}

export function receiptOf(prefix: string, { customer, quantity, speed, items, address }: Order): Receipt {
  return { id: \`\${prefix}-\${customer}-\${address.postcode}\`, total: quantity * items.length, express: speed === 'express' };
}

export class ExtraService {
  private readonly receipts: Receipt[] = [];

  /** Places an order. */
  @McpTool({ name: 'place_plain_order' })
  async plain(order: Order): Promise<Receipt> {
    return receiptOf('plain', order);
  }

  /** Places an order for whoever is calling. */
  @McpTool({ name: 'place_silent_order' })
  async silent(order: Order, context: McpContext): Promise<Receipt> {
    return receiptOf(context.auth?.clientId ?? 'silent', order);
  }

  /** Places an order, and reports its progress once. */
  @McpTool({ name: 'place_reported_order' })
  async reported(order: Order, context: McpContext): Promise<Receipt> {
    await context.progress(1, 2);
    return receiptOf('reported', order);
  }

  /** Places an order whose fields have rules. */
  @McpTool({ name: 'place_checked_order' })
  async place(order: OrderDto): Promise<Receipt> {
    return receiptOf('checked', order);
  }

  /** Returns the first receipts. */
  @McpTool({ name: 'export_receipts' })
  async export(count: number): Promise<{ receipts: Receipt[] }> {
    for (let n = this.receipts.length; n < count; n++) this.receipts.push({ id: \`receipt-\${n}\`, total: n, express: n % 3 === 0 });
    return { receipts: this.receipts.slice(0, count) };
  }
}
`;

export const CONTROLLER = `import { McpTool } from '@class2mcp/core';
import { Body, Controller, Module, Post } from '@nestjs/common';
import { type Order, type Receipt, receiptOf } from './extra.service.js';

@Controller('orders')
export class OrdersController {
  /** Places an order. */
  @McpTool({ name: 'place_routed_order' })
  @Post()
  place(@Body() order: Order): Receipt {
    return receiptOf('routed', order);
  }
}

@Module({ controllers: [OrdersController] })
export class OrdersModule {}
`;
