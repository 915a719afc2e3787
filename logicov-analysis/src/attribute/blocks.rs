//! The blocks of each parameter, for the criteria that combine them.

use logicov_core::logic::Partition;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Error, Expr, Type};

use super::args::Args;
use super::target::{Instance, Parameter, unknown};
use crate::tokens::types::meaning;
use crate::tokens::{bare, render};

fn entries(list: &Expr) -> Option<Vec<&Expr>> {
    if let Expr::Array(list) = bare(list) {
        Some(list.elems.iter().collect::<Vec<_>>()).filter(|all| !all.is_empty())
    } else {
        None
    }
}

/// One partition per parameter, or none if no criterion combines blocks.
pub fn partitions(args: &Args, instance: &Instance) -> syn::Result<Vec<Partition>> {
    let names = instance.names();
    let mut errors =
        args.bases.iter().filter_map(|entry| unknown(&entry.name, "parameter", &names)).collect::<Vec<_>>();
    let Some((criterion, _)) = args.criteria.iter().find(|(criterion, _)| criterion.combines_blocks()) else {
        errors.extend(args.bases.first().map(|entry| {
            Error::new_spanned(
                &entry.name,
                "`base` names the base choices of `bcc` and `mbcc`, and neither is asked for; add one of them, or remove `base`",
            )
        }));
        return super::unless_any(errors, Vec::new());
    };
    let partition = |parameter: &Parameter| {
        let (name, text) = (&parameter.name, |block: &Expr| render(bare(block).to_token_stream()));
        let ty = if let Type::Reference(reference) = &parameter.ty { &reference.elem } else { &parameter.ty };
        let is_bool = parameter.source.is_none() && render(meaning(ty, &instance.types).to_token_stream()) == "bool";
        let blocks: Vec<String> = match parameter.source.as_ref().and_then(entries) {
            Some(list) => list.into_iter().map(text).collect(),
            None if is_bool => vec!["true".to_owned(), "false".to_owned()],
            None => {
                let message = format!(
                    "`{}` combines the blocks of every parameter, and they have to be written out to count the tests\n\n\
                     help: add a list of values and ranges, as in `inputs({name} = [..0, 0, 1..])`",
                    criterion.word()
                );
                return Err(Error::new_spanned(
                    parameter.source.as_ref().map_or(parameter.tokens.clone(), ToTokens::to_token_stream),
                    message,
                ));
            }
        };
        let named = args
            .bases
            .iter()
            .find(|entry| entry.name.unraw() == name)
            .map(|entry| entries(&entry.value).unwrap_or(vec![&entry.value]));
        let position = |base: &Expr| {
            let message = || format!("this is not one of the blocks of `{name}`, which are `{}`", blocks.join("`, `"));
            blocks.iter().position(|block| *block == text(base)).ok_or_else(|| Error::new_spanned(base, message()))
        };
        let bases = named.map_or(Ok(vec![0]), |named| named.into_iter().map(position).collect())?;
        Ok(Partition { name: name.clone(), blocks, bases, is_bool })
    };
    let partitions = instance
        .parameters
        .iter()
        .filter_map(|parameter| partition(parameter).map_err(|error| errors.push(error)).ok())
        .collect::<Vec<_>>();
    super::unless_any(errors, partitions)
}
