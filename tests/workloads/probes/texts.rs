// Rust's strings, tuples and enums.
#[derive(Clone, Copy)]
#[allow(dead_code)]
pub enum Size {
    Small,
    Large,
}

pub struct Cart {
    pub owner: String,
    pub size: Size,
    pub place: (i32, u64),
}

pub static mut SINK: usize = 0;

#[inline(never)]
pub fn touch<T>(anything: &T) {
    unsafe { std::ptr::write_volatile(std::ptr::addr_of_mut!(SINK), anything as *const T as usize) }
}

#[inline(never)]
pub fn add(cart: &Cart, what: &str, note: &String, count: i32) -> usize {
    touch(&what);
    touch(cart); // @add
    touch(note);
    (what.len() as i32 + count) as usize
}

fn main() {
    let one = std::env::args().count();
    let cart = Cart { owner: String::from("ada"), size: Size::Large, place: (-4, 5) };

    touch(&add(&cart, &"green tea"[..4 + one], &String::from("hot"), -3 * one as i32));
}
