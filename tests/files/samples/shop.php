<?php
namespace Shop;
use Shop\Money\Price;
const LIMIT = 3;
class Cart
{
    private string $owner = '';
    public function addItem(
        string $name,
        Price $price,
    ): string {
        // a comment
        $secretLocal = $name;
        return $secretLocal;
    }
}
function checkout(Cart $cart): void {}
