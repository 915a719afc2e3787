//! The sessions in `docs/scan.md`. Each runs on the page's `rs` block, as `src/lib.rs`.

use crate::scratch::Scratch;

#[test]
fn the_commands_print_what_the_manual_shows() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/scan.md")).unwrap();
    let blocks = |language: &'static str| page.split("```").filter_map(move |block| block.strip_prefix(language));
    let scratch = Scratch::with(&[("src/lib.rs", blocks("rs\n").next().unwrap())]);
    let sessions: Vec<_> = blocks("console\n$ cargo logicov ").map(|block| block.split_once('\n').unwrap()).collect();
    assert_eq!(sessions.len(), 3);
    for (command, shown) in sessions {
        let words = shlex::split(command).unwrap();
        assert_eq!(scratch.stdout(&words.iter().map(String::as_str).collect::<Vec<_>>()), shown, "{command}");
    }
}
