import { MyCompanyTool } from 'my-company-plugin';

export class ShelfService {
  private readonly counts = new Map([['WH-1', 12]]);

  /**
   * Reads the counts table.
   * @param sku The table's key.
   */
  @MyCompanyTool({ summary: 'Says how many of a product are on the shelves.', safe: true })
  count(sku: string): number {
    return this.counts.get(sku) ?? 0;
  }

  @MyCompanyTool({ summary: 'Puts a delivery on the shelves.' })
  receive(lines: { sku: string; quantity: number }[]): void {
    for (const { sku, quantity } of lines) this.counts.set(sku, this.count(sku) + quantity);
  }

  /** Has no mark, and so is no tool. */
  clear(): void {
    this.counts.clear();
  }
}
