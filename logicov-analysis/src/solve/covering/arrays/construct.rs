//! Covering arrays that algebra gives. In each function the sizes descend, and are all above 1.

use super::Rows;

/// The `count` digits of `number` in `base`, the lowest first.
fn digits(number: usize, base: usize, count: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(number), move |rest| Some(rest / base)).take(count).map(move |rest| rest % base)
}

/// An array with as few rows as any, for the models that have a construction of one.
pub(super) fn minimum(sizes: &[usize], strength: usize) -> Option<Rows> {
    match strength {
        0 => Some(vec![vec![0; sizes.len()]]),
        1 => Some((0..sizes[0]).map(|row| sizes.iter().map(|size| row % size).collect()).collect()),
        _ if sizes.len() <= strength + 1 => Some(with_checksum(sizes, strength)),
        2 if sizes[0] == 2 => Some(binary_pairs(sizes.len())),
        _ => None,
    }
}

/// An array that a search seldom matches, if one is known that has not far more than `limit` rows.
pub(super) fn good(sizes: &[usize], strength: usize, limit: usize) -> Option<Rows> {
    if strength == 3 && sizes[0] == 2 {
        return Some(binary_triples(sizes.len()));
    }
    let is_affordable = |order: &usize| order.checked_pow(strength as u32).is_some_and(|rows| rows / 2 <= limit);
    let field =
        (sizes[0]..=sizes[1].saturating_add(2 + sizes[1] / 8)).take_while(is_affordable).find_map(Field::new)?;
    let rows = match sizes.len() {
        columns if columns <= field.order + 1 && strength <= field.order => polynomials(&field, strength),
        columns if columns <= field.order * (field.order + 2) && strength == 2 => squared(&field, columns),
        _ => return None,
    };
    Some(rows.iter().map(|row| row.iter().zip(sizes).map(|(value, size)| value % size).collect()).collect())
}

/// Every combination of the first `strength` columns, with their sum in the next if there is one.
fn with_checksum(sizes: &[usize], strength: usize) -> Rows {
    let mut rows = vec![Vec::new()];
    for &size in &sizes[..strength] {
        rows = rows.iter().flat_map(|row| (0..size).map(move |value| [&row[..], &[value]].concat())).collect();
    }
    if let Some(size) = sizes.get(strength) {
        for row in &mut rows {
            row.push(row.iter().sum::<usize>() % size);
        }
    }
    rows
}

/// The minimum for two values, pairwise (Katona; Kleitman and Spencer). The first row is all 0, and
/// the columns are distinct sets of just over half of the other rows: any two such sets meet, and
/// neither contains the other.
fn binary_pairs(columns: usize) -> Rows {
    let mut height = 4_usize;
    loop {
        let sets = (0..1_usize << height).step_by(2).filter(|set| set.count_ones() as usize == height.div_ceil(2));
        let sets = sets.take(columns).collect::<Vec<_>>();
        if sets.len() == columns {
            return (0..height).map(|row| sets.iter().map(|set| set >> row & 1).collect()).collect();
        }
        height += 1;
    }
}

/// Two values, three-way. Up to 11 columns it is Paley's Hadamard matrix. Beyond that it is Roux's
/// doubling: a three-way array beside itself, above a pairwise one beside its complement.
fn binary_triples(columns: usize) -> Rows {
    if columns <= 11 {
        let is_square = |number: usize| (0..11).any(|root| root * root % 11 == number % 11);
        let shifted = |row: usize| (0..columns).map(|column| usize::from(is_square(row + column))).collect::<Vec<_>>();
        return (0..11).map(shifted).chain([vec![0; columns]]).collect();
    }
    let half = columns.div_ceil(2);
    let double =
        |row: Vec<usize>, flip: usize| (0..columns).map(|at| row[at % half] ^ (at / half * flip)).collect::<Vec<_>>();
    let upper = binary_triples(half).into_iter().map(|row| double(row, 0));
    upper.chain(binary_pairs(half).into_iter().map(|row| double(row, 1))).collect()
}

/// Bush's orthogonal array: a row for each polynomial with `strength` coefficients, which holds its
/// value at each point and then its leading coefficient. The constant polynomials come first.
fn polynomials(field: &Field, strength: usize) -> Rows {
    let row = |number: usize| {
        let coefficients = digits(number, field.order, strength).collect::<Vec<_>>();
        let at =
            |point: usize| coefficients.iter().rev().fold(0, |sum, &next| field.add(field.times(sum, point), next));
        (0..field.order).map(at).chain([coefficients[strength - 1]]).collect()
    };
    (0..field.order.pow(strength as u32)).map(row).collect()
}

/// Pairwise, up to q² + 2q columns in 2q² - q rows. A column is one column of the orthogonal array above
/// another, so any two differ in one half at least; and the halves share their constant rows.
fn squared(field: &Field, count: usize) -> Rows {
    let (order, lines) = (field.order, polynomials(field, 2));
    let columns = || (0..count).map(|column| [column / (order + 1), column % (order + 1)]);
    let shared = (0..order).map(|value| columns().map(|pair| if pair.contains(&order) { 0 } else { value }).collect());
    let half = |half: usize| lines[order..].iter().map(move |line| columns().map(|pair| line[pair[half]]).collect());
    shared.chain(half(0)).chain(half(1)).collect()
}

/// A finite field. An element is a polynomial, with its coefficients as digits in base `prime`.
struct Field {
    order: usize,
    prime: usize,
    /// The powers of a generator.
    powers: Vec<usize>,
    logarithms: Vec<usize>,
}

impl Field {
    /// The field with `order` elements, if there is one.
    fn new(order: usize) -> Option<Self> {
        let prime = (2..=order).find(|&prime| order.is_multiple_of(prime))?;
        if prime.pow(order.ilog(prime)) != order {
            return None;
        }
        let mut field = Self { order, prime, powers: Vec::new(), logarithms: vec![0; order] };
        // Tries each value for the power of x that overflows, until x generates every element but 0.
        field.powers = (1..order).find_map(|overflow| {
            let times_x = |element: usize| {
                (0..element * prime / order).fold(element * prime % order, |sum, _| field.add(sum, overflow))
            };
            let powers = std::iter::successors(Some(1), |&power| Some(times_x(power))).take(order).collect::<Vec<_>>();
            (powers[1..].iter().position(|&power| power == 1) == Some(order - 2)).then_some(powers)
        })?;
        for exponent in 0..order - 1 {
            field.logarithms[field.powers[exponent]] = exponent;
        }
        Some(field)
    }

    fn add(&self, left: usize, right: usize) -> usize {
        if left == 0 || right == 0 {
            return left + right;
        }
        (left + right) % self.prime + self.prime * self.add(left / self.prime, right / self.prime)
    }

    fn times(&self, left: usize, right: usize) -> usize {
        if left == 0 || right == 0 {
            return 0;
        }
        self.powers[(self.logarithms[left] + self.logarithms[right]) % (self.order - 1)]
    }
}
