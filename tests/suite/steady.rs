//! The generated tests do the same, and stay quiet, however they are built and run.

use std::collections::BTreeMap;
use std::fs;

use logicov_core::record::{self, Event};

use crate::compiler::Build;

/// The solver knows all of the first function, and little of the others. Each panics or overflows on many inputs.
const SOURCE: &str = r#"
    #[logic_cover(racc, boundary, mutants, agrees = false, oracle = solved)]
    pub fn solved(a: u8, b: i32) -> bool { a + 200 > 230 && b * 3 < -7 || 100 / b == 4 }

    #[derive(Debug, logicov::Input)]
    pub struct Order { items: Vec<u16>, code: String, weight: f32 }

    #[logic_cover]
    impl Order {
        #[logic_cover(racc, branches, agrees = false, oracle = Self::ships)]
        pub fn ships(&self, limit: u16) -> bool {
            if self.code.starts_with("X-") { return false }
            self.items[0] + self.items[1] > limit - 9 && self.weight < 2.5
        }
    }"#;

/// The arguments of each test, when the tests are run in these batches.
fn inputs(build: &Build, batches: &[Vec<&str>]) -> BTreeMap<String, Vec<String>> {
    let folder = build.folder.join("records");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).unwrap();
    for batch in batches {
        let run = build.run_with(batch, &[(record::VARIABLE, folder.to_str().unwrap())]);
        assert!(run.succeeded, "{}", run.output);
    }
    let mut all = BTreeMap::new();
    for log in record::read(&folder).unwrap() {
        for event in log.events {
            let Event::Test(run) = event else { continue };
            all.insert(
                format!("{} {:?}", log.origin.suite.function, (run.plan, run.requirement, run.side)),
                run.arguments,
            );
        }
    }
    all
}

#[test]
fn the_inputs_are_the_same_optimised_on_one_thread_and_in_a_process_each() {
    let build = Build::clean("steady", SOURCE, &[]);
    let usual = inputs(&build, &[vec![]]);
    assert!(usual.len() > 30, "{usual:?}");
    assert_eq!(inputs(&build, &[vec!["--test-threads=1"]]), usual);
    let names: Vec<String> = build.run(&[]).results.into_keys().collect();
    assert_eq!(inputs(&build, &names.iter().map(|name| vec!["--exact", name]).collect::<Vec<_>>()), usual);
    assert_eq!(inputs(&Build::clean("steady-optimised", SOURCE, &["-O"]), &[vec![]]), usual);
}

#[test]
fn the_guard_rows_are_the_same_optimised() {
    let source = r#"
        #[logic_cover(racc)]
        pub fn f(count: u16, prices: &[i32], code: &str, weight: f32) -> i32 {
            assert!(count != 7);
            if code.starts_with("X-") || weight < 2.5 { return i32::from(count * 3) }
            prices[0] + prices[1]
        }"#;
    let [usual, optimised] = [("guards", &[][..]), ("guards-optimised", &["-O"])].map(|(name, flags)| {
        let build = Build::clean(name, source, flags);
        _ = fs::remove_dir_all(build.folder.join("logicov"));
        let run = build.run_with(&[], &[("LOGICOV_APPROVE", "1")]);
        assert!(run.succeeded, "{}", run.output);
        fs::read_to_string(build.folder.join("logicov/case.f.toml")).unwrap()
    });
    assert!(usual.contains("nan") && usual.contains("panics") && usual.contains("21845"), "{usual}");
    assert_eq!(usual, optimised);
}

#[test]
fn a_search_prints_no_panic_and_the_users_hook_gets_every_other() {
    // On one thread, tests run in the order of their names: before, between and after the two searches.
    let own = r#"
        #[test] fn a() { std::panic::set_hook(Box::new(|_| eprintln!("first hook"))) }
        #[test] #[should_panic] fn logicov_p() { panic!() }
        #[test] fn logicov_q() { std::panic::set_hook(Box::new(|_| eprintln!("second hook"))) }
        #[test] #[should_panic] fn z() { panic!() }"#;
    let build = Build::clean("hooks", &format!("{SOURCE}{own}"), &[]);
    let variables = [("RUST_BACKTRACE", "1"), ("LOGICOV_IN_PROCESS", "1")];
    let run = |filter| build.run_with(&["--nocapture", "--test-threads=1", filter], &variables);
    let (all, generated) = (run(""), run("::racc::"));
    assert!(all.succeeded && generated.succeeded, "{}", all.output);
    assert_eq!(["first hook", "second hook"].map(|hook| all.output.matches(hook).count()), [1, 1], "{}", all.output);
    assert!(!generated.output.contains("panicked"), "{}", generated.output);
}

#[test]
fn the_inputs_do_not_depend_on_how_soon_a_callee_runs_out_of_time() {
    let source = r#"
        fn digits(n: u64) -> u64 { (0..n).fold(0, |sum, i| std::hint::black_box(sum ^ i)) }
        #[logic_cover(mcdc, agrees = false, oracle = f)]
        pub fn f(n: u64, code: u64) -> bool { digits(n) > 700 && code.count_ones() > 20 }"#;
    let [slow, fast] = [("slow-callee", &[][..]), ("fast-callee", &["-O"])]
        .map(|(name, flags)| inputs(&Build::clean(name, source, flags), &[vec![]]));
    assert!(slow.len() == 4 && slow == fast, "{slow:?}\n{fast:?}");
}
