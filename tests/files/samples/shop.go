package shop

import (
	"example.com/shop/money"
)

const (
	Limit = 3
)

type Priced interface{ Cost() int }

type Cart struct {
	Owner string
}

func (c *Cart) AddItem(
	name string,
	price money.Price,
) int {
	// a comment
	var secretLocal = len(name)
	return secretLocal
}

func Checkout(cart Cart) {}
