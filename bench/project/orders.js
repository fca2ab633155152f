export const toolName = (n) => `place_order_${n}`;
