//! The annotated functions in the files of a package, whatever the build, and the names that their tables may have.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use logicov_core::text::lexemes;

/// The parts of a file's path that name no module.
const UNNAMED: [&str; 8] = ["src", "bin", "tests", "examples", "benches", "lib", "main", "mod"];

/// A function with `logic_cover` among its attributes.
pub(super) struct Function {
    pub file: PathBuf,
    /// The line and the column of its name.
    pub place: (usize, usize),
    /// The folders and the name of its file within the package, and then the modules around it in that.
    modules: Vec<String>,
    /// The words at the head of its `impl` or trait, [`plain`].
    owner: Option<Vec<String>>,
}

/// All of them, by their names.
#[derive(Default)]
pub(super) struct Functions(HashMap<String, Vec<Function>>);

/// `word` as it is in any style of naming.
fn plain(word: &str) -> String {
    word.replace(['_', '-'], "").to_lowercase()
}

impl Functions {
    pub fn read(package: &Path) -> Self {
        let (mut functions, mut folders) = (Self::default(), vec![package.to_owned()]);
        while let Some(folder) = folders.pop() {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            for entry in entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
                let path = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    // The one marks another package, and the other a target folder.
                    let is_foreign = ["Cargo.toml", "CACHEDIR.TAG"].iter().any(|mark| path.join(mark).exists());
                    folders.extend((!is_foreign).then_some(path));
                } else if path.extension().is_some_and(|end| end == "rs") && path.is_file() {
                    functions.add(package, &path, &fs::read_to_string(&path).unwrap_or_default());
                }
            }
        }
        functions
    }

    fn add(&mut self, package: &Path, file: &Path, text: &str) {
        if !text.contains("logic_cover") {
            return;
        }
        let within = file.strip_prefix(package).unwrap_or(file).with_extension("");
        let folders: Vec<_> = within.iter().map(|part| part.to_string_lossy().into_owned()).collect();
        // The head of the item at hand, and per open brace that of the item that it belongs to.
        let (mut head, mut open) = (Vec::<&str>::new(), Vec::<Vec<&str>>::new());
        let (mut brackets, mut is_annotated, mut line, mut counted) = (0_usize, false, 1, 0);
        // The last two lexemes of an attribute, its open parentheses, and the `name` that it gives to the tests.
        let (mut before, mut parentheses, mut given) = (["", ""], 0, None);
        for lexeme in lexemes(text).filter(|lexeme| lexeme.text != "r" || !text[lexeme.end()..].starts_with('#')) {
            match (lexeme.text, brackets) {
                ("[", _) => brackets += 1,
                ("]", _) => brackets = brackets.saturating_sub(1),
                ("(", 1..) => parentheses += 1,
                (")", 1..) => parentheses -= 1,
                ("logic_cover", 1..) => (is_annotated, parentheses) = (true, 0),
                (word, 1..) => {
                    if is_annotated && parentheses == 1 && before == ["name", "="] {
                        given = Some(word.trim_matches('"'));
                    }
                    before = [before[1], word];
                }
                ("{" | "}" | ";", _) => {
                    match (lexeme.text, std::mem::take(&mut head)) {
                        ("{", head) => open.push(head),
                        ("}", _) => _ = open.pop(),
                        _ => {}
                    }
                    (is_annotated, given) = (false, None);
                }
                (name, _) if lexeme.is_word() => {
                    if head.last() == Some(&"fn") && std::mem::take(&mut is_annotated) {
                        line += text[counted..lexeme.start].matches('\n').count();
                        counted = lexeme.start;
                        let place = (line, text[..lexeme.start].chars().rev().take_while(|own| *own != '\n').count());
                        let mut function = Function::new(file, place, &folders, &open);
                        function.owner.take_if(|_| given.is_some());
                        self.0.entry(given.unwrap_or(name).to_owned()).or_default().push(function);
                    }
                    head.push(name);
                }
                _ => {}
            }
        }
    }

    /// Those whose table may be the file with this `stem`: `bin-crate.module.type_function`.
    pub fn fitting<'a>(&'a self, stem: &'a str) -> impl Iterator<Item = &'a Function> {
        let (path, last) = stem.rsplit_once('.').unwrap_or(("", stem));
        let splits = last.match_indices('_').map(|(at, _)| (Some(&last[..at]), &last[at + 1..]));
        std::iter::once((None, last)).chain(splits).flat_map(move |(owner, name)| {
            // A name that has been shortened keeps only that of the function for certain.
            let fits = move |own: &&Function| stem.contains('~') || own.has_owner(owner) && own.stands_in(path);
            self.0.get(name).into_iter().flatten().filter(fits)
        })
    }
}

impl Function {
    /// One in a file with these `folders`, within the items that have these `heads`.
    fn new(file: &Path, place: (usize, usize), folders: &[String], heads: &[Vec<&str>]) -> Self {
        let inline =
            heads.iter().filter_map(|head| if let [.., "mod", name] = head[..] { Some(name.to_owned()) } else { None });
        let named = folders.iter().filter(|part| !UNNAMED.contains(&part.as_str())).cloned();
        let owner = heads.last().filter(|head| head.contains(&"impl") || head.contains(&"trait"));
        let owner = owner.map(|head| head.iter().map(|word| plain(word)).collect());
        Self { file: file.to_owned(), place, modules: named.chain(inline).collect(), owner }
    }

    /// Whether `words` may be what stands for its type and trait in the name of a table.
    fn has_owner(&self, words: Option<&str>) -> bool {
        match (&self.owner, words.map(plain)) {
            (Some(head), Some(words)) => {
                head.iter().any(|word| word.len() > 1 && words.contains(word) || *word == words)
            }
            (head, words) => head.is_none() && words.is_none(),
        }
    }

    /// Whether its module may be the one with this `path`: `bin-crate.module`.
    fn stands_in(&self, path: &str) -> bool {
        let mut names = path.split('.');
        let krate = names.next().and_then(|first| first.rsplit('-').next()).unwrap_or_default();
        let is_named = |name: &&str| !UNNAMED.contains(name);
        let (own, names): (Vec<_>, Vec<_>) =
            (self.modules.iter().map(String::as_str).filter(is_named).collect(), names.filter(is_named).collect());
        own.strip_suffix(&names[..]).is_some_and(|before| before.last().is_none_or(|last| plain(last) == plain(krate)))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn a_table_fits_the_annotated_function_of_its_name_type_and_module() {
        let mut functions = super::Functions::default();
        let text = "use logicov::logic_cover; fn bare() {}
            #[cfg_attr(test, logic_cover(racc, oracle = |a| { a; }))] pub fn r#may_go(a: [u8; 2]) {}
            #[cfg(a)] mod tests { #[logic_cover] impl<T> Rule for BigDoor<T> { fn other() {} #[logic_cover] fn opens() {} } }";
        functions.add(Path::new(""), Path::new("src/rules/mod.rs"), text);
        functions.add(Path::new(""), Path::new("src/bin/my-tool.rs"), "#[logic_cover(racc)] fn f() {}");
        let named = "impl A { #[logic_cover(pc, name = given, inputs(name = other))] fn own() {} }";
        functions.add(Path::new(""), Path::new("src/lib.rs"), named);
        assert_eq!(["app.given", "app.a_own", "app.other"].map(|stem| functions.fitting(stem).count()), [1, 0, 0]);
        let lines = |stem| functions.fitting(stem).map(|function| function.place.0).collect::<Vec<_>>();
        let fitting = ["app.rules.may_go", "app.rules.tests.big_door_t_rule_opens", "bin-my_tool.f", "a~1~_opens"];
        assert_eq!(fitting.map(lines), [[2], [3], [1], [3]]);
        for stem in
            ["app.rules.bare", "app.may_go", "app.old.may_go", "app.rules.gate_opens", "app.rules.opens", "bin-x.f"]
        {
            assert_eq!(lines(stem), [0; 0], "{stem}");
        }
    }
}
