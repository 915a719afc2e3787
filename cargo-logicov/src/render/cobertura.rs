//! A report as Cobertura XML, in which a file is a class. `quick-xml` escapes every value.

use std::io::Result;

use quick_xml::events::{BytesDecl, BytesText, Event};

use super::lines::{self, File, Line, Lines, Share};
use crate::coverage::Report;
use crate::words::on_one_line;

type Writer = quick_xml::Writer<Vec<u8>>;
type Attributes = Vec<(&'static str, String)>;

pub fn document(report: &Report) -> Result<String> {
    let files = lines::files(report);
    let all = files.iter().flat_map(|file| file.lines.values());
    let [lines, branches] = lines::shares(all.clone());
    let counts = [
        ("lines-covered", lines.covered),
        ("lines-valid", lines.all),
        ("branches-covered", branches.covered),
        ("branches-valid", branches.all),
        // The same source gives the same bytes.
        ("timestamp", 0),
    ];
    let mut attributes = rated(vec![("version", format!("logicov {}", report.logicov))], all);
    attributes.extend(counts.map(|(name, count)| (name, count.to_string())));
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    element(&mut xml, "coverage", attributes, |xml| {
        let root = legal(&report.build.root.display().to_string());
        element(xml, "sources", Vec::new(), |xml| {
            xml.create_element("source").write_text_content(BytesText::new(&root)).map(drop)
        })?;
        element(xml, "packages", Vec::new(), |xml| {
            files.chunk_by(|a, b| a.package == b.package).try_for_each(|files| package(xml, files))
        })
    })?;
    Ok(String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n")
}

fn package(xml: &mut Writer, files: &[File]) -> Result<()> {
    let attributes = rated(vec![("name", files[0].package.into())], files.iter().flat_map(|file| file.lines.values()));
    element(xml, "package", attributes, |xml| {
        element(xml, "classes", Vec::new(), |xml| files.iter().try_for_each(|file| class(xml, file)))
    })
}

fn class(xml: &mut Writer, file: &File) -> Result<()> {
    let names = vec![("name", file.name.clone()), ("filename", file.name.clone())];
    element(xml, "class", rated(names, file.lines.values()), |xml| {
        element(xml, "methods", Vec::new(), |xml| {
            file.functions.iter().try_for_each(|(function, own)| {
                let names = vec![("name", function.name.clone()), ("signature", String::new())];
                element(xml, "method", rated(names, own.values()), |xml| lines(xml, own))
            })
        })?;
        lines(xml, &file.lines)
    })
}

fn lines(xml: &mut Writer, lines: &Lines) -> Result<()> {
    element(xml, "lines", Vec::new(), |xml| {
        for (number, line) in lines {
            let Share { covered, all } = line.branches.iter().copied().collect();
            let coverage = (covered * 100).checked_div(all).map(|percent| format!("{percent}% ({covered}/{all})"));
            xml.create_element("line")
                .with_attribute(("number", number.to_string().as_str()))
                .with_attribute(("hits", if line.is_hit() { "1" } else { "0" }))
                .with_attribute(("branch", if all > 0 { "true" } else { "false" }))
                .with_attributes(coverage.as_deref().map(|coverage| ("condition-coverage", coverage)))
                .write_empty()?;
        }
        Ok(())
    })
}

/// `attributes`, and the rates of `lines`. These are rounded down, so that 1 means all.
fn rated<'a>(mut attributes: Attributes, lines: impl Iterator<Item = &'a Line> + Clone) -> Attributes {
    let rate = |share: Share| ((share.covered * 10_000).checked_div(share.all).unwrap_or(0) as f64 / 1e4).to_string();
    attributes.extend(["line-rate", "branch-rate"].into_iter().zip(lines::shares(lines).map(rate)));
    attributes.push(("complexity", "0".to_owned()));
    attributes
}

fn element(
    xml: &mut Writer,
    name: &str,
    attributes: Attributes,
    content: impl FnOnce(&mut Writer) -> Result<()>,
) -> Result<()> {
    let attributes: Attributes = attributes.into_iter().map(|(name, value)| (name, legal(&value))).collect();
    let element =
        xml.create_element(name).with_attributes(attributes.iter().map(|(name, value)| (*name, value.as_str())));
    element.write_inner_content(content).map(drop)
}

/// `text` without the characters that XML has no way to write.
fn legal(text: &str) -> String {
    on_one_line(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
