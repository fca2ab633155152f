import 'reflect-metadata';
import sqlite, { type BindValues } from 'node-sqlite3-wasm';
import { Service } from 'typedi';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS products (sku TEXT PRIMARY KEY, name TEXT NOT NULL, priceCents INT NOT NULL, stock INT NOT NULL);
  CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, customerId TEXT NOT NULL, status TEXT NOT NULL, placedAt TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS lines (orderId INT REFERENCES orders, sku TEXT REFERENCES products, quantity INT, priceCents INT);
  INSERT OR IGNORE INTO products VALUES
    ('MUG-1', 'Stoneware mug', 1400, 25), ('TEA-1', 'Green tea, 100 g', 850, 60), ('POT-1', 'Cast-iron teapot', 5900, 3);
  INSERT OR IGNORE INTO orders VALUES (1, 'c1', 'shipped', '2026-11-02T09:30:00Z'), (2, 'c1', 'open', '2026-12-01T16:05:00Z');
  INSERT INTO lines SELECT * FROM (VALUES (1, 'MUG-1', 2, 1400), (2, 'TEA-1', 1, 850)) WHERE NOT EXISTS (SELECT 1 FROM lines);
`;

/** SQLite in memory, or in the file that `ORDERS_DB` names. */
@Service()
export class Database {
  private readonly connection = new sqlite.Database(process.env.ORDERS_DB ?? ':memory:');

  constructor() {
    this.connection.exec(SCHEMA);
  }

  all<Row>(sql: string, values?: BindValues): Row[] {
    return this.connection.all(sql, values) as Row[];
  }

  run(sql: string, values?: BindValues): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.connection.run(sql, values);
    return { changes, id: Number(lastInsertRowid) };
  }

  transaction<T>(work: () => T): T {
    this.connection.exec('BEGIN');
    try {
      const result = work();
      this.connection.exec('COMMIT');
      return result;
    } catch (error) {
      this.connection.exec('ROLLBACK');
      throw error;
    }
  }
}
