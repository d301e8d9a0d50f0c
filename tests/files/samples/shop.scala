package shop
import shop.money.{Price, Tax}
val limit = 3
class Cart(id: Int) {
  var owner: String = ""
  def addItem(
      name: String,
      price: Price
  ): Int = {
    // a comment
    val secretLocal = name.length
    secretLocal
  }
}
def checkout(cart: Cart): Unit = ()
