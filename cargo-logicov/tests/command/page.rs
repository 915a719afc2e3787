//! The HTML report, as a browser renders it.

use serde_json::{Value, json};

use crate::chromium::Tab;
use crate::package::Package;

/// The text of each element that `selector` finds.
fn texts(tab: &mut Tab, selector: &str) -> Value {
    tab.evaluate(&format!("[...document.querySelectorAll({selector:?})].map(element => element.textContent)"))
}

/// How light the page's background and its text are, from 0 to 255.
fn lightness(tab: &mut Tab, media: &str, scheme: &str) -> [u64; 2] {
    let features = [json!({"name": "prefers-color-scheme", "value": scheme})];
    tab.call("Emulation.setEmulatedMedia", json!({"media": media, "features": features}));
    ["backgroundColor", "color"].map(|property| {
        tab.evaluate(&format!("+getComputedStyle(document.body).{property}.match(/\\d+/g)[1]")).as_u64().unwrap()
    })
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_is_inert_self_contained_and_readable() {
    let mut tab = Tab::open();
    let library =
        [include_str!("fixtures/hostile.rs"), &include_str!("../../../examples/insurance.rs").replace("//!", "//")];
    let package = Package::new("hostile", "dev-dependencies", &library.concat(), "");
    package.run("report --html report.html", 0);
    let url = format!("file://{}", package.root.join("report.html").display());
    tab.call("Network.enable", json!({}));
    // Escaping must be enough without the page's own policy.
    tab.call("Page.setBypassCSP", json!({"enabled": true}));
    tab.load(&url);

    assert_eq!(tab.evaluate("typeof window.hacked"), "undefined");
    assert_eq!(texts(&mut tab, "script, img, iframe, link, [onerror]"), json!([]));
    let requests = tab.events.iter().filter(|event| event["method"] == "Network.requestWillBeSent");
    assert_eq!(requests.count(), 1, "only the page is loaded");
    let shown = tab.evaluate("document.body.innerText");
    for text in [
        "// </code></div><link rel=stylesheet href=x><script>window.hacked = 3</script>",
        "text = \"<script>window.hacked = 1</script>\"",
        "</style><iframe src=x></iframe> &amp;",
    ] {
        assert!(shown.as_str().unwrap().contains(text), "{text}");
    }

    assert_eq!(
        texts(&mut tab, "#f1 mark"),
        json!([r#"text != "\"><img src=x onerror='window.hacked = 2'>""#, "strict"])
    );
    assert_eq!(texts(&mut tab, "#f1 .source sup"), json!(["c1✓", "c2§"]));
    assert_eq!(texts(&mut tab, "#f1 .rows .badge"), json!(["✓ met", "§ waived"]));
    assert_eq!(texts(&mut tab, "#f1 .rows tbody:first-of-type .value"), json!(["T", "F", "T", "F", "-", "F"]));
    assert_eq!(texts(&mut tab, "#f2 mark").as_array().unwrap().len(), 32);
    assert_eq!(tab.evaluate("[...document.links].filter(link => !document.querySelector(link.hash)).length"), 0);

    let [background, text] = lightness(&mut tab, "screen", "light");
    assert!(background > 200 && text < 60, "{background} {text}");
    let [background, text] = lightness(&mut tab, "screen", "dark");
    assert!(background < 60 && text > 200, "{background} {text}");
    let [background, text] = lightness(&mut tab, "print", "dark");
    assert!(background > 200 && text < 60, "{background} {text}");
    // The width of A4 within its margins, which must hold all 32 conditions.
    let paper = json!({"width": 700, "height": 1000, "deviceScaleFactor": 1, "mobile": false});
    tab.call("Emulation.setDeviceMetricsOverride", paper);
    assert_eq!(tab.evaluate("document.documentElement.scrollWidth <= 700"), true);
}

#[test]
#[ignore = "needs Chromium"]
fn a_large_page_is_folded_with_its_gaps_first_and_a_link_unfolds_it() {
    let mut tab = Tab::open();
    let sound = |index| {
        format!(
            "#[logicov::logic_cover(pc, trace = \"R\", oracle = |a| !a)]\npub fn f{index}(a: bool) -> bool {{ !a }}\n"
        )
    };
    let package = Package::new("folded", "dependencies", "pub mod a;\npub mod b;", "");
    package.write("src/a.rs", &(0..20).map(sound).collect::<String>());
    package.write("src/b.rs", &(sound(20) + &sound(21).replace("|a| !a", "|a| a")));
    package.run("report --html report.html", 4);
    tab.load(&format!("file://{}", package.root.join("report.html").display()));
    let shown =
        "[...document.querySelectorAll('.row code')].filter(own => own.checkVisibility()).map(own => own.textContent)";
    assert_eq!(tab.evaluate(shown), json!(["folded", "src/b.rs", "src/a.rs"]));
    tab.evaluate("document.querySelector('#trace a[href=\"#f21\"]').click()");
    assert_eq!(tab.evaluate(shown), json!(["folded", "src/b.rs", "f21", "f20", "src/a.rs"]));
    assert_eq!(tab.evaluate("[f21, f22].map(own => own.checkVisibility())"), json!([true, false]));
}
