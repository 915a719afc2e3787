//! A motor-insurance eligibility rule of 32 clauses. The oracle is the underwriter's view of it: a
//! list of reasons to decline.
//!
//! Several clauses test one variable, so most rows of the truth table are impossible. The solver
//! finds the pairs among those that are not.

/// Whether the standard policy can be offered.
#[cfg_attr(test, logicov::logic_cover(racc, mcdc, oracle = |driver, history, car, cover, region| {
    reasons_to_decline(driver, history, car, cover, region).is_empty()
}))]
pub fn is_eligible(
    (age, licence_years, resident): (u8, u8, bool),
    (points, claims, banned): (u8, u8, bool),
    (value, power_kw, car_age, tracker): (u32, u16, u8, bool),
    (duration, usage, mileage): (u8, char, u32),
    region: u8,
) -> bool {
    let (age, duration) = (u16::from(age), u16::from(duration));
    let term = age >= 18 && duration != 0 && duration <= 5 && age + duration <= 80;
    let experienced = age >= 25 && licence_years >= 2 || power_kw <= 75 && licence_years >= 1;
    let record = !banned && (points <= 3 && claims <= 2 || points <= 9 && claims == 0);
    let vehicle = value >= 500 && (value <= 60_000 || tracker && value <= 150_000) && power_kw <= 300 && car_age <= 25;
    let purpose = usage == 'S' || usage == 'C' || usage == 'B' && mileage <= 30_000;
    let area = region == 1 || region == 2 || region == 5 || region == 7 && value < 9_000 || region == 9 && car_age >= 3;
    resident && term && experienced && record && vehicle && purpose && mileage <= 50_000 && area
}

#[cfg(test)]
fn reasons_to_decline(
    (age, licence_years, resident): (u8, u8, bool),
    (points, claims, banned): (u8, u8, bool),
    (value, power_kw, car_age, tracker): (u32, u16, u8, bool),
    (duration, usage, mileage): (u8, char, u32),
    region: u8,
) -> Vec<&'static str> {
    let years_needed = match (age, power_kw) {
        (_, 0..=75) => Some(1),
        (25.., _) => Some(2),
        _ => None,
    };
    let points_allowed = [9, 3, 3].get(usize::from(claims));
    let mileage_allowed = match usage {
        'S' | 'C' => Some(50_000),
        'B' => Some(30_000),
        _ => None,
    };
    let regions = [Some(1), Some(2), Some(5), (value <= 8_999).then_some(7), (car_age > 2).then_some(9)];
    let checks = [
        ("not resident", !resident),
        ("under age", age < 18),
        ("term not offered", !(1..6).contains(&duration)),
        ("too old at the end of the term", age.saturating_add(duration) > 80),
        ("too little experience", years_needed.is_none_or(|needed| licence_years < needed)),
        ("driving record", banned || points_allowed.is_none_or(|allowed| points > *allowed)),
        ("value out of range", !(500..=if tracker { 150_000 } else { 60_000 }).contains(&value)),
        ("too powerful", power_kw > 300),
        ("car too old", car_age > 25),
        ("use or mileage", mileage_allowed.is_none_or(|allowed| mileage > allowed)),
        ("region not served", !regions.contains(&Some(region))),
    ];
    checks.into_iter().filter_map(|(reason, applies)| applies.then_some(reason)).collect()
}

fn main() {
    println!("{}", is_eligible((40, 20, true), (0, 0, false), (12_000, 90, 4, false), (1, 'C', 9_000), 2));
}
