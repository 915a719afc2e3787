//! The Gregorian rule, checked against a different way to say it.

/// Whether `year` has a 29 February.
#[cfg_attr(test, logicov::logic_cover(mcdc, oracle = |y| y % 16 == 0 || y % 4 == 0 && y % 25 != 0))]
pub fn is_leap(year: i32) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

fn main() {
    for year in [1900, 2000, 2024, 2025] {
        println!("{year}: {}", is_leap(year));
    }
}
