//! One source file: the code in it that is measured, and its text with the recorder's calls.

use std::path::{Path, PathBuf};

use logicov_analysis::attribute::target::Target;
use logicov_analysis::record::{self, Edit, POSITION, RECORDER};
use proc_macro2::{Ident, Span};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use super::function::{Context, Measured};
use super::macros::{self, Written};
use super::{Scope, adjustments, waivers};
use crate::analysis::options;
use crate::index::source::{self, SourceError};
use crate::index::{self, is_for_tests};

const COMPUTED_PATH: &str = "the path is no string literal, so the included code is not measured; \
    if it need not be, write `// logicov: waive(reason = \"..\")` above the call";

/// A file that a target of a selected package leads to.
pub struct File {
    /// Each path by which it is reached.
    pub paths: Vec<PathBuf>,
    /// Its package, as `name@version`.
    pub package: String,
    pub crate_name: String,
    /// Whether only its annotated functions are measured, as in test code.
    pub is_aside: bool,
    /// If it is the root of a crate: whether that crate may export items.
    pub root: Option<bool>,
    /// Its text, unless that cannot be read.
    pub text: Option<String>,
    pub functions: Vec<Measured>,
    /// The files whose items it takes in with `include!`.
    pub includes: Vec<PathBuf>,
    /// Its edits that record nothing.
    adjustments: Vec<Edit>,
    /// The faults in its waivers.
    pub errors: Vec<String>,
}

impl File {
    pub fn new(path: PathBuf, package: String, crate_name: String, is_aside: bool) -> Self {
        let (root, text, functions, includes, adjustments, errors) = Default::default();
        Self { paths: vec![path], package, crate_name, is_aside, root, text, functions, includes, adjustments, errors }
    }

    /// Reads it. Call this on one of the [`source::workers`].
    pub fn read(&mut self, scope: Scope) {
        let (path, only_annotated) = (self.paths[0].clone(), self.is_aside || scope == Scope::Annotated);
        let read = source::text(&path).and_then(|text| {
            let text = self.text.insert(text);
            (!only_annotated || adjustments::may_apply(text)).then(|| source::parse(text)).transpose()
        });
        match read {
            Ok(None) => {}
            Ok(Some(file)) => {
                let context = Context { rule: None, is_made_up: false, counts_panics: scope == Scope::All };
                let mut reader = Reader { path: &path, only_annotated, found: Vec::new(), includes: Vec::new() };
                reader.file(&file, context);
                (self.functions, self.includes) = (reader.found, reader.includes);
                self.functions.sort_by_key(|own| own.suite.extent);
                self.adjustments = adjustments::of(file.to_token_stream(), Some(&path));
                let faults =
                    waivers::apply(self.text.as_deref().unwrap_or_default(), &mut self.functions, !only_annotated);
                self.errors.extend(faults.iter().map(|fault| fault.at(&path)));
            }
            Err(_) if only_annotated => {}
            Err(SourceError { line, message }) => {
                let line = line.unwrap_or(1);
                self.functions.push(Measured::unreadable("the file", line..=line, message));
            }
        }
        // The thread would otherwise keep the text of every file that it has read.
        proc_macro2::extra::invalidate_current_thread_spans();
    }

    /// Its text with the edits that it has now, if that differs from its own.
    pub fn instrumented(&self) -> Option<String> {
        let mut edits = self.adjustments.clone();
        for function in &self.functions {
            // Within a macro, the path has to lead back to this crate.
            let path = if function.is_in_rule { "$crate::__logicov" } else { "crate::__logicov" };
            let resolved = |code: &str| {
                let part = |(index, part): (usize, &str)| match part.parse::<usize>() {
                    Ok(position) if index % 2 == 1 => (function.base + position).to_string(),
                    _ => part.replace(RECORDER, path),
                };
                code.split(POSITION).enumerate().map(part).collect()
            };
            let own =
                |edit: &Edit| Edit { before: resolved(&edit.before), after: resolved(&edit.after), ..edit.clone() };
            edits.extend(function.edits().map(own));
        }
        let text = self.text.as_ref().filter(|_| !edits.is_empty() || self.root.is_some())?;
        let (head, code) = text.split_at(text.len() - source::code(text).len());
        let link = self.root.map(|may_export| {
            let visibility = if may_export { "#[doc(hidden)] pub" } else { "" };
            format!("\n{visibility} extern crate {RECORDER} as __logicov;\n")
        });
        Some(format!("{head}{}{}", record::edited(code, edits), link.unwrap_or_default()))
    }
}

/// Finds all the code of one file that runs.
struct Reader<'a> {
    path: &'a Path,
    only_annotated: bool,
    found: Vec<Measured>,
    includes: Vec<PathBuf>,
}

impl Reader<'_> {
    /// Reads `file`, which may be made of what a macro holds.
    fn file(&mut self, file: &syn::File, context: Context) {
        let (all, mut annotated) = (index::functions(self.path, file), Vec::new());
        for function in &all {
            let is_within =
                annotated.iter().any(|lines: &std::ops::RangeInclusive<usize>| lines.contains(&function.line()));
            annotated.extend((!function.annotations.is_empty()).then(|| function.lines()));
            if function.annotations.is_empty() && !is_within && (self.only_annotated || function.is_test_code) {
                continue;
            }
            let attributes: Vec<_> =
                function.annotations.iter().filter_map(|own| options(own.arguments.clone()).ok()).collect();
            let measured = Measured::new(&function.target(), &function.name(), &attributes, context);
            self.found.extend(measured.map(|own| Measured {
                modules: function.modules.clone(),
                lines: function.lines(),
                ..own
            }));
        }
        Others { reader: self, context, name: String::new(), is_in_function: false }.visit_file(file);
    }

    /// Reads the code of a macro, which stands at `span`. All that cannot be made out is one gap.
    fn written(&mut self, name: &str, span: Span, written: &Written, context: Context) {
        let (mut items, mut statements) = (Vec::new(), Vec::new());
        match macros::statements(written.tokens.clone()).filter(|_| context.rule.is_some()) {
            Some(all) => statements = all,
            None => {
                let rest = macros::take_items(written.tokens.clone(), &mut items);
                let name = Ident::new("code", span);
                statements.extend(syn::parse2(quote_spanned!(span=> #name! { #rest })));
            }
        }
        let body = syn::Block { brace_token: syn::token::Brace(span), stmts: statements };
        self.made_up(name, span, &body, context);
        // The functions in those statements are found within a constant.
        items.push(syn::parse_quote!(const _: () = #body;));
        self.file(&syn::parse_quote!(#(#items)*), context);
    }

    /// Notes the file that `call` includes. One that only the compiler can find is a gap.
    fn include(&mut self, call: &syn::Macro) {
        match call.parse_body::<syn::LitStr>() {
            Ok(name) => {
                self.includes.extend(Some(self.path.with_file_name(name.value())).filter(|path| path.is_file()))
            }
            Err(_) if self.only_annotated => {}
            Err(_) => {
                let lines = call.span().start().line..=call.span().end().line;
                self.found.push(Measured::unreadable("include!", lines, COMPUTED_PATH.to_owned()));
            }
        }
    }

    /// Reads `body` as that of a function at `span`.
    fn made_up(&mut self, name: &str, span: Span, body: &syn::Block, context: Context) {
        let signature = syn::parse_quote_spanned!(span=> fn code() -> _);
        let target = Target { attributes: &[], signature: &signature, body, owner: None, file: Some(self.path) };
        if !self.only_annotated {
            self.found.extend(Measured::new(&target, name, &[], Context { is_made_up: true, ..context }));
        }
    }
}

/// Visits the code outside functions: macros, and the closures in constants and statics.
struct Others<'a, 'b> {
    reader: &'a mut Reader<'b>,
    context: Context<'a>,
    /// The constant or the static that is being visited.
    name: String,
    is_in_function: bool,
}

impl Others<'_, '_> {
    /// Visits an item with these `attributes`. That of a constant or a static has a `name`.
    fn within(&mut self, attributes: &[syn::Attribute], name: Option<&Ident>, visit: impl FnOnce(&mut Self)) {
        if !is_for_tests(attributes) {
            let is_in_function = name.is_none_or(|name| name == "_" && self.context.rule.is_some());
            let outer = std::mem::replace(&mut self.name, name.map(Ident::to_string).unwrap_or_default());
            let outer = (outer, std::mem::replace(&mut self.is_in_function, is_in_function));
            visit(self);
            (self.name, self.is_in_function) = outer;
        }
    }

    fn call(&mut self, call: &syn::Macro) {
        let name = call.path.segments.last().map(|last| format!("{}!", last.ident)).unwrap_or_default();
        self.reader.written(&name, call.delimiter.span().join(), &Written::of_call(call.tokens.clone()), self.context);
    }
}

impl Visit<'_> for Others<'_, '_> {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Const(syn::ItemConst { attrs, ident, .. })
            | syn::Item::Static(syn::ItemStatic { attrs, ident, .. }) => {
                self.within(attrs, Some(ident), |this| visit::visit_item(this, item))
            }
            syn::Item::Fn(syn::ItemFn { attrs, .. })
            | syn::Item::Impl(syn::ItemImpl { attrs, .. })
            | syn::Item::Mod(syn::ItemMod { attrs, .. })
            | syn::Item::Trait(syn::ItemTrait { attrs, .. }) => {
                self.within(attrs, None, |this| visit::visit_item(this, item))
            }
            syn::Item::Macro(own) if is_for_tests(&own.attrs) => {}
            // One that another macro writes has fragments of both.
            syn::Item::Macro(syn::ItemMacro { ident: Some(name), mac, .. }) if self.context.rule.is_none() => {
                for (span, written) in Written::of_rules(mac.tokens.clone()) {
                    self.reader.written(
                        &format!("{name}!"),
                        span,
                        &written,
                        Context { rule: Some(&written), ..self.context },
                    );
                }
            }
            syn::Item::Macro(own) if own.mac.path.is_ident("include") => self.reader.include(&own.mac),
            syn::Item::Macro(own) => self.call(&own.mac),
            _ => {}
        }
    }

    fn visit_impl_item(&mut self, item: &syn::ImplItem) {
        match item {
            syn::ImplItem::Const(own) => self.within(&own.attrs, Some(&own.ident), |this| this.visit_expr(&own.expr)),
            syn::ImplItem::Fn(own) => self.within(&own.attrs, None, |this| this.visit_block(&own.block)),
            syn::ImplItem::Macro(own) if !is_for_tests(&own.attrs) => self.call(&own.mac),
            _ => {}
        }
    }

    fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
        if !self.is_in_function {
            let stmts = vec![syn::Stmt::Expr(syn::Expr::Closure(closure.clone()), None)];
            let body = syn::Block { brace_token: syn::token::Brace(closure.span()), stmts };
            self.reader.made_up(&format!("a closure in {}", self.name), closure.span(), &body, self.context);
        }
        let outer = std::mem::replace(&mut self.is_in_function, true);
        visit::visit_expr_closure(self, closure);
        self.is_in_function = outer;
    }
}
