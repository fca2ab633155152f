import { MyCompanyTool } from '../src/index.js';

export class Stock {
  @MyCompanyTool({ summary: 'Counts a product.', safe: true })
  level(sku: string): string {
    return `7 of ${sku}`;
  }

  reorder(lines: { sku: string }[]): number {
    return lines.length;
  }
}
