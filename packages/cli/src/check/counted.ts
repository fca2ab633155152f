/** Such as `no tools`, `1 tool` and `1,200 tools`. */
export function counted(count: number, noun: string): string {
  const digits = String(count).replaceAll(/\B(?=(?:\d{3})+$)/g, ',');
  return `${count === 0 ? 'no' : digits} ${noun}${count === 1 ? '' : 's'}`;
}
