local money = require("money")
local Cart = {}
LIMIT = 3
function Cart.add_item(name,
                       price)
  -- a comment
  local secret_local = name
  return secret_local
end
Cart.checkout = function(cart) end
return Cart
