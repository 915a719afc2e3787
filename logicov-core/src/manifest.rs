//! What only a package's `Cargo.toml` says of a crate. Cargo's variables are the same for an example as for a binary, and
//! for a benchmark as for a test.

use std::path::Path;

use toml_span::Value;

use crate::layout;
use crate::text::lexemes;

const KINDS: [&str; 5] = ["lib", "bin", "test", "example", "bench"];

/// `example` or `bench`, if the crate with the file `root` is that of the package in the folder `package`.
pub fn example_or_bench(package: &Path, root: &Path) -> Option<&'static str> {
    let targets = targets(&std::fs::read_to_string(package.join("Cargo.toml")).ok()?);
    let manifest = toml_span::parse(&targets).ok();
    let (root, real) = (root.canonicalize().ok()?, |path: &str| package.join(path).canonicalize().ok());
    let is_root =
        |target: &Value| target.pointer("/path").and_then(Value::as_str).and_then(real).is_some_and(|own| own == root);
    let names = |kind: &&str| {
        let own = manifest.as_ref().and_then(|manifest| manifest.as_table()?.get(*kind));
        own.is_some_and(|own| is_root(own) || own.as_array().is_some_and(|all| all.iter().any(is_root)))
    };
    let holds = |kind: &&str| {
        let folder = if *kind == "bench" { "benches" } else { "examples" };
        real(folder).is_some_and(|folder| root.starts_with(folder))
    };
    match KINDS.into_iter().find(names) {
        Some(kind) => matches!(kind, "example" | "bench").then_some(kind),
        None => ["example", "bench"].into_iter().find(holds),
    }
}

/// Each dependency that `manifest` renames: the name that code uses, and that of the package, both as identifiers.
pub fn renamed(manifest: &str) -> Vec<(String, String)> {
    let of_statement = |part: layout::Part| {
        let name = part.path.iter().skip_while(|key| !key.ends_with("dependencies")).nth(1)?;
        let words: Vec<_> = lexemes(&manifest[part.span]).map(|lexeme| lexeme.text).collect();
        let package = words.windows(3).find(|own| own[..2] == ["package", "="])?[2].trim_matches('"');
        Some((name.replace('-', "_"), package.replace('-', "_")))
    };
    layout::statements(manifest).into_iter().filter_map(of_statement).collect()
}

/// The lines of `manifest` that describe targets. The others may hold a date, which the parser refuses.
fn targets(manifest: &str) -> String {
    let is_target = |part: &layout::Part| part.path.first().is_some_and(|key| KINDS.contains(&&**key));
    layout::statements(manifest)
        .into_iter()
        .filter(is_target)
        .map(|part| format!("{}\n", &manifest[part.span]))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::fixtures::Folder;

    #[test]
    fn a_dependency_is_renamed_in_any_form_of_table() {
        let manifest = "[package]\nname = \"a\"\n[dependencies]\nplain = \"1\"\nb-1 = { version = \"1\", package = \"b-x\" }\n\
            c.package = \"cx\"\n[target.'cfg(unix)'.dependencies.d]\nversion = \"1\"\npackage = \"dx\"\n";
        let expected = [("b_1", "b_x"), ("c", "cx"), ("d", "dx")].map(|(name, package)| (name.into(), package.into()));
        assert_eq!(super::renamed(manifest), expected);
    }

    #[test]
    fn the_manifest_goes_before_the_folder() {
        let folder = Folder::new("manifest");
        let manifest = "example = [{ path = './demo.rs' }]\n[package.metadata]\nsince = 2026-01-31 12:00:00Z\n\
            [[bin]]\npath = 'examples/tool.rs'\n";
        fs::write(folder.0.join("Cargo.toml"), manifest).unwrap();
        for (root, expected) in [
            ("demo.rs", Some("example")),
            ("examples/tool.rs", None),
            ("examples/x/main.rs", Some("example")),
            ("benches/x.rs", Some("bench")),
            ("src/main.rs", None),
        ] {
            let root = folder.0.join(root);
            fs::create_dir_all(root.parent().unwrap()).and_then(|()| fs::write(&root, "")).unwrap();
            assert_eq!(super::example_or_bench(&folder.0, &root), expected, "{root:?}");
        }
        fs::write(folder.0.join("Cargo.toml"), "[[bin]]\nsince = 2026-01-31\n").unwrap();
        assert_eq!(super::example_or_bench(&folder.0, &folder.0.join("benches/x.rs")), Some("bench"));
    }
}
