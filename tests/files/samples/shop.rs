use crate::money::{Price, Tax};
pub const LIMIT: usize = 3;
pub struct Cart {
    owner: String,
}
pub enum Size { Small, Large(u8) }
pub trait Priced { fn cost(&self) -> u32; }
impl Cart {
    pub fn add_item(
        name: &str,
        price: Price,
    ) -> usize {
        // a comment
        let secret_local = name.len();
        secret_local
    }
}
macro_rules! twice { ($x:expr) => { $x * 2 }; }
pub async fn checkout(cart: Cart) {}
