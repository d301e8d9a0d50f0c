import { Price } from "./money";
export const LIMIT = 3;
export interface Cart { owner: string }
export function AddItem(
  name: string,
  price: Price,
) {
  // a comment
  const secretLocal = <b>{name}</b>;
  return secretLocal;
}
export const Checkout = (cart: Cart) => <p>{cart.owner}</p>;
