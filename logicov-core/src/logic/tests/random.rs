use crate::logic::Random;

/// What SplitMix64 gives first for the seed 0.
const SEQUENCE: [u64; 3] = [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4, 0x06C4_5D18_8009_454F];

fn first<T>(mut draw: impl FnMut(&mut Random) -> T) -> [T; 3] {
    let mut random = Random::new(0);
    [(); 3].map(|()| draw(&mut random))
}

#[test]
fn the_sequence_is_that_of_splitmix64() {
    assert_eq!(first(Random::bits), SEQUENCE);
    assert_eq!(Random::new(0).wide(), 0xE220_A839_7B1D_CDAF_6E78_9E6A_A1B9_65F4);
}

#[test]
fn a_bounded_draw_takes_the_high_bits() {
    assert_eq!(first(|random| random.below(256)), [0xE2, 0x6E, 0x06]);
    assert_eq!(first(|random| random.below(0)), [0; 3]);
    assert_eq!(first(|random| random.one_in(4)), [false, false, true]);
    assert_eq!(first(|random| random.pick(&['a', 'b', 'c', 'd'])), [Some(&'d'), Some(&'b'), Some(&'a')]);
    assert_eq!(Random::new(0).pick::<u8>(&[]), None);
}
