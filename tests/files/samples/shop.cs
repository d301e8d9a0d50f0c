using Shop.Money;
namespace Shop
{
    public class Cart
    {
        public const int Limit = 3;
        public string Owner { get; set; }
        public int AddItem(
            string name,
            Price price)
        {
            // a comment
            var secretLocal = name.Length;
            return secretLocal;
        }
        public static void Checkout(Cart cart) => cart.Clear();
    }
}
