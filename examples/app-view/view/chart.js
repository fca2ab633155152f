import { App } from '@modelcontextprotocol/ext-apps';

const app = new App({ name: 'sales-chart', version: '1.0.0' });

function draw({ structuredContent: { year, products } }) {
  document.querySelector('h1').textContent = `Sales in ${year}`;
  const table = document.querySelector('table');
  table.replaceChildren();
  for (const { name, units } of products) {
    const row = table.insertRow();
    row.insertCell().append(name);
    row.insertCell().append(Object.assign(document.createElement('meter'), { max: 200, value: units }), ` ${units}`);
  }
  document.querySelector('button').onclick = async () =>
    draw(await app.callServerTool({ name: 'sales_by_product', arguments: { year: year === 2025 ? 2026 : 2025 } }));
}

app.addEventListener('toolresult', draw);
await app.connect();
