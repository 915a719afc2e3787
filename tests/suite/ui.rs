//! Every diagnostic, word for word. trybuild builds without `cfg(test)`, so the errors that only
//! generated code can raise are in `tests/cases`.

#[test]
fn diagnostics() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
