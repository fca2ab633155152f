/** Runs `step` while a member of some objects has another name, as after an upgrade. Gives the code of what it threw. */
export async function renamed(holders, member, step) {
  const owners = [holders].flat().map((holder) => {
    while (!Object.hasOwn(holder, member)) holder = Object.getPrototypeOf(holder);
    return holder;
  });
  const kept = [...new Set(owners)].map((owner) => [owner, Object.getOwnPropertyDescriptor(owner, member)]);
  for (const [owner] of kept) delete owner[member];
  try {
    await step();
    return 'accepted';
  } catch (error) {
    return error.code ?? String(error);
  } finally {
    for (const [owner, descriptor] of kept) Object.defineProperty(owner, member, descriptor);
  }
}
