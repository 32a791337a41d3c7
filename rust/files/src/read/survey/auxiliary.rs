//! GDAL's two kinds of XML: the metadata inside a TIFF, and the `.aux.xml` beside any file.

use super::{Survey, Unit};
use crate::{Result, damaged};
use roxmltree::{Document, Node};

fn parse<'a>(xml: &'a str, what: &str) -> Result<Document<'a>> {
    Document::parse(xml.trim()).map_err(|error| damaged(format!("its {what} is not sound XML ({error})")))
}

/// Takes one fact about the first band. Both kinds use the same names, in different case.
fn take(survey: &mut Survey, name: &str, node: Node) -> Result<()> {
    let text = node.text().unwrap_or_default().trim();
    let number = || text.parse::<f64>().map_err(|_| damaged(format!("its {name}, \"{text:.40}\", is not a number")));
    match name.to_lowercase().as_str() {
        "scale" => survey.factor = Some(number()?),
        "offset" => survey.offset = Some(number()?),
        "nodatavalue" => survey.void = Some(number()?),
        "unittype" if !text.is_empty() => survey.height_unit = Some(Unit::of_name(text)),
        _ => {}
    }
    Ok(())
}

pub fn read_band_metadata(xml: &str, survey: &mut Survey) -> Result<()> {
    let document = parse(xml, "GDAL metadata")?;
    let mut items = document.descendants().filter(|node| node.attribute("sample") == Some("0"));
    items.try_for_each(|item| take(survey, item.attribute("role").unwrap_or_default(), item))
}

pub fn read(xml: &str, survey: &mut Survey) -> Result<()> {
    let document = parse(xml, ".aux.xml")?;
    for node in document.root_element().children() {
        let text = node.text().unwrap_or_default();
        match node.tag_name().name() {
            "SRS" if !text.trim().is_empty() => survey.read_system(text, ".aux.xml"),
            "GeoTransform" => {
                let numbers: Vec<f64> = text.split(',').filter_map(|number| number.trim().parse().ok()).collect();
                survey.transform =
                    Some(numbers.try_into().map_err(|_| damaged("its .aux.xml has no sound GeoTransform"))?);
            }
            "PAMRasterBand" if node.attribute("band") == Some("1") => {
                node.children().try_for_each(|fact| take(survey, fact.tag_name().name(), fact))?;
            }
            _ => {}
        }
    }
    Ok(())
}
