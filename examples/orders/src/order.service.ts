import { McpTool, ToolError } from '@class2mcp/core';
import { Service } from 'typedi';
import { NewOrder, type Order, Status } from './order.js';
import { OrderRepository } from './order.repository.js';

@Service()
export class OrderService {
  constructor(private readonly orders: OrderRepository) {}

  /**
   * Lists a customer's orders, newest first.
   * @param customerId The customer's account number.
   * @param status Only orders in this state.
   * @param limit How many orders to return.
   */
  @McpTool({ readOnlyHint: true })
  list(customerId: string, status?: Status, limit = 20): Order[] {
    return this.orders.find(customerId, status, Math.max(0, Math.floor(limit)));
  }

  /**
   * Reads one order.
   * @param id The order's number.
   */
  @McpTool({ readOnlyHint: true })
  get(id: number): Order {
    return this.orders.get(id);
  }

  /** Places an order, and takes its products out of stock. */
  @McpTool({ destructiveHint: false })
  place(order: NewOrder): Order {
    return this.orders.add(order);
  }

  /**
   * Cancels an open order, and puts its products back in stock.
   * @param id The order's number.
   */
  @McpTool({ destructiveHint: true, confirm: 'Cancel order {id}?' })
  cancel(id: number): Order {
    const order = this.orders.get(id);
    if (order.status !== Status.Open) throw new ToolError(`Order ${id} is ${order.status}, and cannot be cancelled.`);
    return this.orders.cancel(order);
  }
}
