/** What a person does on the page that `current` gives. */
export function steps(current) {
  const field = (label) => current().getByLabel(label, { exact: true });
  const button = (name) => current().getByRole('button', { name, exact: true });
  const result = () => current().getByRole('region', { name: 'Result' });
  const shows = (text) => result().getByText(text).first().waitFor();
  const choose = async (name) => {
    await field('Filter').fill('');
    await current().locator('#entries a', { hasText: name }).click();
    await current().getByRole('heading', { name }).waitFor();
  };
  const call = () => current().locator('#arguments .primary').click();
  const run = async (name) => (await choose(name), call());
  /** Saves, and waits until the page has the new catalog. */
  const save = (app, files) => Promise.all([current().waitForResponse('**/api/catalog'), app.write(files)]);
  return { field, button, result, shows, choose, call, run, save };
}
