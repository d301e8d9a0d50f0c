defmodule Shop.Cart do
  @moduledoc "Holds items."
  alias Shop.Money.Price
  @limit 3
  defstruct [:owner]

  def add_item(
        name,
        price
      ) when is_binary(name) do
    # a comment
    secret_local = name
    secret_local
  end

  def checkout(cart), do: cart
end
