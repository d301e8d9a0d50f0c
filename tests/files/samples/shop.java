package shop;
import shop.money.Price;
public class Cart {
    public static final int LIMIT = 3;
    private String owner;
    enum Size { SMALL, LARGE }
    @Deprecated
    public int addItem(
            String name,
            Price price) {
        // a comment
        int secretLocal = name.length();
        return secretLocal;
    }
    public static void checkout(Cart cart) {}
}
