import { readFile } from 'node:fs/promises';
import { McpResource, McpTool } from '@class2mcp/core';

const UNITS = { 2025: { Mugs: 120, Teapots: 45, Trays: 80 }, 2026: { Mugs: 150, Teapots: 90, Trays: 30 } };

export class Sales {
  /** Shows the units that were sold in a year. */
  @McpTool({ readOnlyHint: true, meta: { ui: { resourceUri: 'ui://sales/chart' } } })
  byProduct(year: 2025 | 2026): { year: number; products: { name: string; units: number }[] } {
    return { year, products: Object.entries(UNITS[year]).map(([name, units]) => ({ name, units })) };
  }

  /** The chart of sales by product. */
  @McpResource({
    uri: 'ui://sales/chart',
    mimeType: 'text/html;profile=mcp-app',
    meta: { ui: { prefersBorder: true } },
  })
  async chart(): Promise<string> {
    // A host loads nothing from elsewhere unless `meta.ui.csp` allows it, so the script goes in the page.
    const script = await readFile(new URL('../dist/chart.js', import.meta.url), 'utf8');
    return `<!doctype html><h1></h1><table></table><button>Other year</button><script type="module">${script}</script>`;
  }
}
