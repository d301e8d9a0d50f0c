import { price } from "./money.js";
export const LIMIT = 3;
export class Cart {
  owner = "";
  addItem(
    name, // as printed
    price = 0,
  ) {
    // a comment
    const secretLocal = name;
    return secretLocal;
  }
}
Cart.prototype.clear = function () {};
export const checkout = async (cart) => {
  function nested() {}
};
