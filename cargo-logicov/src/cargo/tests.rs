use super::libtest::{self, TestStatus};
use super::names::is_generated;

#[test]
fn generated_tests_are_told_from_lookalikes() {
    for path in
        ["logicov_f::agrees", "a::logicov_f::racc::x", "logicov_f::basis_paths_2::x", "logicov_f::agrees_2::agrees"]
    {
        assert!(is_generated(path), "{path}");
    }
    for path in
        ["agrees", "logicov_f::mine", "my_logicov_f::racc::x", "logicov_f::racc::deep::x", "logicov_f::raccoon::x"]
    {
        assert!(!is_generated(path), "{path}");
    }
}

#[test]
fn each_status_is_read() {
    let stdout = "test a - should panic ... ok\ntest b ... ignored, why\ntest c ... FAILED\ntest d ... \n\
                  failures:\n\n---- c stdout ----\n\nthread 'c' panicked at x:\nboom\n\nfailures:\n    c\n";
    let expected = [
        ("a", TestStatus::Passed),
        ("b", TestStatus::Ignored("why".into())),
        ("c", TestStatus::Failed("boom".into())),
        ("d", TestStatus::Unfinished),
    ];
    assert_eq!(libtest::results(stdout), expected.map(|(name, status)| (name.to_owned(), status)).into());
}
