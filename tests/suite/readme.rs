//! The examples in the README and the docs. Doctests would drop the generated tests.
//!
//! Each `rust` block is a crate whose tests pass, unless the line before it is `<!-- fails -->` or
//! `<!-- refused -->`. If a `text` block follows in its section, each of its lines is in what that crate prints.

use crate::compiler::Build;

#[test]
fn examples_do_what_the_docs_say() {
    let pages = std::fs::read_dir("docs")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let mut count = 0;
    for page in pages.chain(["README.md".into()]) {
        let text = std::fs::read_to_string(&page).unwrap();
        let parts: Vec<&str> = text.split("```").collect();
        for (index, source) in
            parts.iter().enumerate().filter_map(|(index, part)| Some((index, part.strip_prefix("rust\n")?)))
        {
            let is_marked = |mark: &str| parts[index - 1].ends_with(&format!("<!-- {mark} -->\n"));
            let build = Build::with("rustc", &format!("docs-{count}"), source, &[]);
            let (context, mut output) = (format!("{}:\n{source}", page.display()), build.report());
            assert_eq!(build.succeeded && output.is_empty(), !is_marked("refused"), "{context}\n{output}");
            if build.succeeded {
                let run = build.run(&[]);
                assert!(!run.results.is_empty() && run.succeeded != is_marked("fails"), "{context}\n{}", run.output);
                output = run.output;
            }
            let output = output.replace("case.rs", "src/lib.rs");
            let shown = parts
                .get(index + 2)
                .and_then(|next| next.strip_prefix("text\n"))
                .filter(|_| !parts[index + 1].contains("\n#"))
                .unwrap_or_default();
            shown
                .lines()
                .for_each(|line| assert!(output.contains(line.trim()), "{context}\nlacks {line:?}:\n{output}"));
            count += 1;
        }
    }
    assert!(count > 5, "{count}");
}
