import { ToolError } from '@class2mcp/core';
import { Service } from 'typedi';
import { Database } from './database.js';
import { type NewOrder, type Order, Status } from './order.js';

type Row = Pick<Order, 'id' | 'customerId' | 'status'> & { placedAt: string };

@Service()
export class OrderRepository {
  constructor(private readonly database: Database) {}

  find(customerId: string, status: Status | undefined, limit: number): Order[] {
    const sql = 'SELECT * FROM orders WHERE customerId = ? AND status = COALESCE(?, status) ORDER BY id DESC LIMIT ?';
    return this.database.all<Row>(sql, [customerId, status ?? null, limit]).map((row) => this.withLines(row));
  }

  get(id: number): Order {
    const [row] = this.database.all<Row>('SELECT * FROM orders WHERE id = ?', [id]);
    if (!row) throw new ToolError(`There is no order ${id}. Find its number with order_list.`);
    return this.withLines(row);
  }

  add({ customerId, lines }: NewOrder): Order {
    const { database } = this;
    return database.transaction(() => {
      const now = new Date().toISOString();
      const { id } = database.run('INSERT INTO orders VALUES (NULL, ?, ?, ?)', [customerId, Status.Open, now]);
      for (const { sku, quantity } of lines) {
        const take = 'UPDATE products SET stock = stock - ?1 WHERE sku = ?2 AND stock >= ?1';
        if (database.run(take, [quantity, sku]).changes === 0) throw new ToolError(`Not enough of ${sku} is in stock.`);
        database.run('INSERT INTO lines SELECT ?, sku, ?, priceCents FROM products WHERE sku = ?', [id, quantity, sku]);
      }
      return this.get(id);
    });
  }

  cancel({ id, lines }: Order): Order {
    const { database } = this;
    return database.transaction(() => {
      database.run('UPDATE orders SET status = ? WHERE id = ?', [Status.Cancelled, id]);
      for (const { sku, quantity } of lines)
        database.run('UPDATE products SET stock = stock + ? WHERE sku = ?', [quantity, sku]);
      return this.get(id);
    });
  }

  private withLines(row: Row): Order {
    const sql = 'SELECT sku, quantity, priceCents FROM lines WHERE orderId = ?';
    const lines = this.database.all<Order['lines'][number]>(sql, [row.id]);
    const totalCents = lines.reduce((sum, line) => sum + line.quantity * line.priceCents, 0);
    return { ...row, placedAt: new Date(row.placedAt), lines, totalCents };
  }
}
