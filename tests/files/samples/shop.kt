package shop

import shop.money.Price

const val LIMIT = 3

class Cart(val id: Int) {
    var owner: String = ""

    fun addItem(
        name: String,
        price: Price,
    ): Int {
        // a comment
        val secretLocal = name.length
        return secretLocal
    }
}

suspend fun checkout(cart: Cart) = cart.id
