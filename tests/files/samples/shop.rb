require_relative "money"
module Shop
  LIMIT = 3
  class Cart
    attr_reader :owner
    def add_item(name,
                 price = 0)
      # a comment
      secret_local = name
      secret_local
    end
    def self.checkout(cart)
    end
  end
end
