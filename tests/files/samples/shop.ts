import type { Price } from "./money";
export const LIMIT = 3;
export interface Priced { cost(): number }
export enum Size { Small, Large = 2 }
export type Id = string | number;
export abstract class Cart<T> implements Priced {
  private owner = "";
  abstract cost(): number;
  addItem(
    name: string,
    price: Price,
  ): T | null {
    // a comment
    const secretLocal = name;
    return null;
  }
}
export function checkout(cart: Cart<Id>): void {}
