import { McpTool } from '@class2mcp/core';
import { Service } from 'typedi';
import { Database } from './database.js';

export interface Product {
  sku: string;
  name: string;
  priceCents: number;
  /** How many can be ordered now. */
  stock: number;
}

@Service()
export class ProductService {
  constructor(private readonly database: Database) {}

  /**
   * Finds products by name.
   * @param text Part of the name. Without it, every product.
   */
  @McpTool({ readOnlyHint: true })
  search(text = ''): Product[] {
    return this.database.all('SELECT * FROM products WHERE instr(lower(name), lower(?)) ORDER BY sku', [text]);
  }
}
