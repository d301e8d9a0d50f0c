import Money
let limit = 3
public class Cart {
    var owner: String = ""
    init(owner: String) {}
    func addItem(
        name: String,
        price: Price
    ) -> Int {
        // a comment
        let secretLocal = name.count
        return secretLocal
    }
}
func checkout(_ cart: Cart) async {}
