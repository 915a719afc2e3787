use std::rc::Rc;

use logicov_core::criteria::Criterion;
use logicov_core::logic::Random;

use super::Corpus;
use crate::exec::{Runner, Sample};
use crate::fixtures::{MODEL, PANICS, arguments, function, tape};

fn sample(x: u32, b: bool) -> Sample {
    Runner::for_plan(function(Criterion::Racc), 0).run(tape(x, b))
}

/// Whether `sample` is kept, and its observations that are new. The same seed always measures the comparison.
fn offer(corpus: &mut Corpus, sample: Sample) -> (bool, Vec<usize>) {
    let seed = (0..).find(|&seed| Random::new(seed).below(2) == 0).unwrap();
    let news = corpus.offer(&Rc::new(sample), &mut Random::new(seed));
    (news.is_kept, news.observations)
}

#[test]
fn an_input_is_kept_for_new_values_or_a_new_distance_and_not_otherwise() {
    let corpus = &mut Corpus::new(&MODEL, false);
    assert_eq!(offer(corpus, sample(0, false)), (true, vec![0]));
    assert_eq!(offer(corpus, sample(1, false)), (false, vec![]));
    assert_eq!(offer(corpus, sample(1, true)), (true, vec![0]));
    assert_eq!(offer(corpus, sample(3999, true)), (true, vec![]));
    let kept: Vec<_> = corpus.samples().iter().map(|sample| arguments(&sample.tape)).collect();
    assert_eq!(kept, [(0, false), (1, true), (3999, true)]);
    assert!(corpus.has_outcome(0, false) && !corpus.has_outcome(0, true));
}

#[test]
fn a_new_point_or_more_progress_within_a_clause_is_worth_keeping() {
    let corpus = &mut Corpus::new(&MODEL, false);
    let mut is_kept = |points: &[usize], ticks| {
        let mut sample = Sample { points: points.to_vec(), ..sample(0, false) };
        sample.observations[0].conditions[0].ticks = ticks;
        offer(corpus, sample).0
    };
    assert_eq!([is_kept(&[], 0), is_kept(&[3], 0), is_kept(&[3], 1)], [true, true, false]);
    assert_eq!([2, 2, 64, 65].map(|ticks| is_kept(&[], ticks)), [true, false, true, false]);
}

#[test]
fn an_invalid_run_is_a_place_to_start_from_and_hides_no_valid_one() {
    let corpus = &mut Corpus::new(&MODEL, false);
    assert_eq!(offer(corpus, sample(PANICS, true)), (true, vec![]));
    assert_eq!(offer(corpus, sample(PANICS, true)), (false, vec![]));
    assert!(!corpus.has_returned() && !corpus.has_outcome(0, true) && corpus.valid().next().is_none());
    assert!(!corpus.knows(&sample(5000, true).observations[0]));
    assert_eq!(offer(corpus, sample(5000, true)), (true, vec![0]));
    assert!(corpus.has_returned() && corpus.knows(&sample(6000, true).observations[0]));
}
