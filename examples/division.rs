//! A guarded division. Where `requests == 0`, the second clause has no value, and is never run.

/// Whether more than 5% of the requests, rounded down to a whole percent, have failed.
#[cfg_attr(test, logicov::logic_cover(mcdc, oracle = |failed, requests| {
    requests > 0 && u64::from(failed) * 50 >= u64::from(requests) * 3
}))]
pub fn is_unhealthy(failed: u16, requests: u16) -> bool {
    requests != 0 && u32::from(failed) * 100 / u32::from(requests) > 5
}

fn main() {
    println!("{}", is_unhealthy(7, 100));
}
