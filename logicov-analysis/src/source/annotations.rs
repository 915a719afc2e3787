//! The uses of `logic_cover` on a function as they are written. rustc removes those whose `cfg_attr` is false before the
//! macro runs, and their rows in the approved table must keep their numbers.

use logicov_core::suite::Attribute;
use logicov_core::text::lexemes;
use proc_macro2::Span;

use super::SourceFile;

/// The place of each attribute with these `spans` among all that their function has in any build.
pub fn numbered(spans: &[Span]) -> Vec<Attribute> {
    let written = || {
        let file = SourceFile::around(*spans.first()?)?;
        let items = file.annotations.get_or_init(|| annotations(&file.text));
        let start = file.offset(spans[0].start())?;
        let item = items.get(items.partition_point(|item| item.last() < Some(&start)))?;
        let position = |span: &Span| {
            let range = file.offset(span.start())?..file.offset(span.end())?;
            item.iter().position(|offset| range.contains(offset)).filter(|_| span.file() == spans[0].file())
        };
        let positions: Vec<_> = spans.iter().map(position).collect::<Option<_>>()?;
        positions.is_sorted_by(|a, b| a < b).then_some((positions, item.len()))
    };
    // The file does not tell where a macro puts the attributes together, or where they have another name.
    let (positions, all) = written().unwrap_or_else(|| ((0..spans.len()).collect(), spans.len()));
    positions
        .into_iter()
        .enumerate()
        .map(|(index, at)| Attribute { number: at + 1, all, is_first: index == 0 })
        .collect()
}

/// Per run of attributes that has any, the offset of each `logic_cover` in it.
fn annotations(text: &str) -> Vec<Vec<usize>> {
    let (mut items, mut run, mut depth, mut last) = (Vec::new(), Vec::new(), 0, "");
    for lexeme in lexemes(text) {
        match (lexeme.text, depth) {
            ("[", _) if depth > 0 || last == "#" => depth += 1,
            ("]", 1..) => depth -= 1,
            ("logic_cover", 1..) => run.push(lexeme.start),
            ("#", _) | (_, 1..) => {}
            _ if run.is_empty() => {}
            _ => items.push(std::mem::take(&mut run)),
        }
        last = lexeme.text;
    }
    items
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_attributes_of_one_item_are_counted_together() {
        let text = "use logicov::logic_cover; #[logic_cover] impl S { // #[logic_cover]
            #[cfg_attr(a, logic_cover(inputs(n = [1])), logic_cover(cc))] #[doc = \"logic_cover\"] /// Doc
            #[logic_cover(pc)] fn f() {} #[inline] fn g() {} #[logic_cover(pc)] fn h() {} }";
        assert_eq!(super::annotations(text).iter().map(Vec::len).collect::<Vec<_>>(), [1, 3, 1]);
    }
}
