const money = @import("money.zig");
pub const limit = 3;
pub const Cart = struct {
    owner: []const u8,
    pub fn addItem(
        name: []const u8,
        price: money.Price,
    ) usize {
        // a comment
        const secret_local = name.len;
        return secret_local;
    }
};
pub fn checkout(cart: Cart) void {}
