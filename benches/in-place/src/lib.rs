//! An attribute that puts the probe in place of every body in an item, for the `probes` benchmark.
//!
//! Rewriting the source as text would lose the hygiene and the edition of the probe's own tokens.

mod functions;

use std::io::Write;

use logicov_analysis::attribute::target::Target;
use logicov_core::suite::Suite;
use proc_macro2::{Ident, Span};
use quote::{ToTokens, quote};
use syn::{Block, Expr, Stmt};

/// Takes the words of `functions::lower`. Each function is logged in the file that `PROBED` names.
#[proc_macro_attribute]
pub fn probed(words: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let (words, mut item) = (words.to_string(), syn::parse_macro_input!(item as syn::Item));
    let words: Vec<&str> = words.split(',').map(str::trim).collect();
    functions::for_each(&mut item, &mut |target| target.signature.constness.is_none().then(|| body(target, &words))?);
    item.into_token_stream().into()
}

fn body(target: &Target, words: &[&str]) -> Option<Block> {
    let (_, lowered) = functions::lower(target, words).ok()?;
    log(target.signature.ident.span()).expect("`PROBED` names a file");
    let suite = Suite {
        function: target.display_name(),
        module: target.module_name(),
        line: 0,
        extent: Default::default(),
        places: Vec::new(),
        parameters: Vec::new(),
        model: lowered.model,
        nearby: Default::default(),
        assumes: false,
        checks: Default::default(),
        table: None,
        tries: None,
        plans: Vec::new(),
    }
    .encode();
    let (statements, watch) = (lowered.probe.stmts, Ident::new("__watch", Span::mixed_site()));
    let watch = words.contains(&"watches").then(|| quote!(let #watch = SUBJECT.watch();));
    let body = quote! {
        use ::logicov::__private::{self as __logicov, methods::*};
        static SUBJECT: __logicov::Subject = __logicov::Subject {
            suite: #suite,
            file: "",
            module: "",
            package: __logicov::None,
            binary: __logicov::None,
            test_folder: __logicov::None,
            driver: |_| (),
            cache: __logicov::Slot::EMPTY,
        };
        #watch
        #(#statements)*
    };
    Some(Block { brace_token: target.body.brace_token, stmts: vec![Stmt::Expr(Expr::Verbatim(body), None)] })
}

/// Only the compiler knows which functions `cfg` leaves in.
fn log(name: Span) -> std::io::Result<()> {
    let mut file = std::fs::File::options().append(true).open(std::env::var_os("PROBED").unwrap_or_default())?;
    file.write_all(format!("{}:{}\n", name.file(), name.start().line).as_bytes())
}
