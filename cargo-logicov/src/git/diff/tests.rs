use super::*;

#[test]
fn a_deletion_touches_only_what_spans_it() {
    let touched = |header| [3..=3, 4..=4, 3..=4, 5..=6].map(|lines| Hunk::parse(header).unwrap().touches(&lines));
    assert_eq!(touched("-4,2 +3,0 @@"), [false, false, true, false]);
    assert_eq!(touched("-4 +4 @@ fn f() {"), [false, true, true, false]);
    assert_eq!(touched("-3,0 +4,2 @@"), [false, true, true, true]);
}

#[test]
fn odd_names_and_lines_are_read() {
    let diff = "diff --git a/x b/x\n--- a/x\n+++ b/a b.rs\t\n@@ -1 +1 @@\n+++ b/other.rs\n@@ -5 +5 @@\n\
                diff --git a/y b/y\n+++ \"b/é\\\"\\t\\001\\\\.rs\"\n@@ -0,0 +1,2 @@\n\
                diff --git a/z b/z\n+++ /dev/null\n@@ -1,9 +0,0 @@\n";
    let counts: Vec<_> = hunks(diff).into_iter().map(|(name, hunks)| (name, hunks.len())).collect();
    assert_eq!(counts, [("a b.rs".to_owned(), 2), ("é\"\t\u{1}\\.rs".to_owned(), 1)]);
}
