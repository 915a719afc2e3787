use logicov_core::logic::Random;

use super::{from_replay_text, replay_text};
use crate::input::Source;

/// The stored form of the arguments that `text` builds.
fn rebuilt(text: &str) -> Option<String> {
    let mut source = Source::new(from_replay_text(text)?, None, Default::default());
    source.next_argument();
    source.draw::<(i8, Vec<Option<char>>, f32)>()?;
    source.next_argument();
    _ = source.draw::<Result<(String, std::time::Duration), [u128; 2]>>()?;
    Some(replay_text(&source.finish().0))
}

/// A table may be edited by hand, and approving has to settle whatever it then holds.
#[test]
fn damaged_text_is_refused_or_builds_arguments_that_replay() {
    let pieces = ["(", ")", "()", ",", "@", " ", "-", ".", "é", "1", "0", " NaN", " -inf ", " 2e2 "];
    let (text, mut random, mut readable) = ("-3 2(1(97) 0) 1.5, 0(1(98) 5 6)", Random::new(1), 0);
    for _ in 0..300 {
        let mut chars: Vec<char> = text.chars().collect();
        for _ in 0..=random.below(3) {
            let start = random.below(chars.len());
            chars.splice(start..chars.len().min(start + random.below(3)), random.pick(&pieces).unwrap().chars());
        }
        let damaged: String = chars.into_iter().collect();
        let Some(stored) = rebuilt(&damaged) else { continue };
        assert_eq!(rebuilt(&stored), Some(stored), "{damaged}");
        readable += 1;
    }
    assert!(readable > 50, "{readable}");
}
