//! Looking into the JSON of a report.

use serde_json::Value;

/// The `key` of each element of `list`.
pub fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|element| &element[key]).collect()
}

/// The only function of this name in a JSON report.
#[track_caller]
pub fn function<'a>(report: &'a Value, name: &str) -> &'a Value {
    let found: Vec<_> = report["functions"].as_array().unwrap().iter().filter(|own| own["name"] == name).collect();
    assert_eq!(found.len(), 1, "{name} in {:?}", each(&report["functions"], "name"));
    found[0]
}

/// The requirements of a function's first criterion.
#[track_caller]
pub fn requirements<'a>(report: &'a Value, name: &str) -> &'a Value {
    &function(report, name)["criteria"][0]["requirements"]
}
