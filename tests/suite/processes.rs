//! The child processes in which the user's code runs, seen from outside.

use std::fs;

use crate::compiler::Build;

/// It prints on every call, and leaves a file named after each process that calls it.
const SOURCE: &str = r#"
    fn note() { std::fs::write(format!("pid-{}", std::process::id()), "").unwrap() }

    #[logic_cover(racc, oracle = |n, on| on & (n >= 4))]
    pub fn noisy(n: u8, on: bool) -> bool { note(); println!("chatter"); eprint!("chatter"); n > 3 && on }

    #[test]
    fn own() { std::fs::write("own", format!("pid-{}", std::process::id())).unwrap() }"#;

/// The processes that have called the function since this was last asked.
fn callers(build: &Build) -> Vec<String> {
    let names = fs::read_dir(&build.folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let callers: Vec<_> = names.filter(|name| name.starts_with("pid-")).collect();
    callers.iter().for_each(|name| fs::remove_file(build.folder.join(name)).unwrap());
    callers
}

#[test]
fn one_quiet_child_does_all_tests_unless_they_are_kept_in_process() {
    let build = Build::clean("children", SOURCE, &[]);
    let own = || fs::read_to_string(build.folder.join("own")).unwrap();
    callers(&build);
    let run = build.run(&["--nocapture"]);
    assert!(run.succeeded && !run.output.contains("chatter"), "{}", run.output);
    assert!(matches!(&callers(&build)[..], [child] if *child != own()));

    let run = build.run_with(&["--nocapture"], &[("LOGICOV_IN_PROCESS", "1")]);
    assert!(run.succeeded && run.output.contains("chatter"));
    assert_eq!(callers(&build), [own()]);
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_outlives_a_test_program_that_is_killed() {
    let source = r#"
        fn wait() { std::fs::write(format!("pid-{}", std::process::id()), "").unwrap(); loop { std::thread::park() } }
        #[logic_cover(racc, oracle = |on| on)]
        pub fn stuck(on: bool) -> bool { wait(); on }"#;
    let build = Build::clean("orphans", source, &[]);
    callers(&build);
    let mut program = build.command(&[], &[]).stdout(std::process::Stdio::null()).spawn().unwrap();
    let mut children = Vec::new();
    let within_a_minute = |holds: &mut dyn FnMut() -> bool| {
        (0..6000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            holds()
        })
    };
    // The second caller is a scout, the child of a child.
    let has_scout = within_a_minute(&mut || {
        children.extend(callers(&build));
        children.len() > 1
    });
    program.kill().unwrap();
    program.wait().unwrap();
    let status = |name: &String| fs::read_to_string(format!("/proc/{}/status", &name["pid-".len()..]));
    let is_gone = |name: &String| status(name).map_or(true, |status| status.contains("zombie"));
    assert!(has_scout && within_a_minute(&mut || children.iter().all(is_gone)), "{children:?}");
}
