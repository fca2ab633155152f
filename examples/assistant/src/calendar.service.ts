import { McpTool } from '@class2mcp/core';

const DAY_MS = 86_400_000;

export class CalendarService {
  /**
   * Counts the days from one date to another.
   * @param from The first day.
   * @param to The last day. Today, if it is left out.
   */
  @McpTool({ readOnlyHint: true })
  daysBetween(from: Date, to: Date = new Date()): number {
    return Math.round((to.getTime() - from.getTime()) / DAY_MS);
  }
}
