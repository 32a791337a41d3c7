//! Coordinate systems as text: well-known text in both its versions and in ESRI's dialect, and ArcInfo's older form.

use super::epsg::{system_of_code, system_of_proj};
use super::system::{Body, Projection, System, Unit};
use crate::read::header::Header;

/// Real definitions nest about six deep.
const MOST_DEPTH: usize = 32;

/// `KEYWORD["name", 1.5, CHILD[...]]`.
#[derive(Default)]
struct Node {
    /// In lower case, as the name is.
    keyword: String,
    /// Only its letters and digits, since dialects differ in how they join words.
    name: String,
    numbers: Vec<f64>,
    children: Vec<Node>,
}

impl Node {
    /// Returns a node whose children are those at the top of the text. ESRI puts two side by side.
    fn parse(text: &str) -> Option<Self> {
        let mut open = vec![Self::default()];
        let mut word = String::new();
        let mut letters = text.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '"' => {
                    let quoted =
                        letters.by_ref().take_while(|&letter| letter != '"').filter(char::is_ascii_alphanumeric);
                    let name = quoted.collect::<String>().to_lowercase();
                    let node = open.last_mut()?;
                    if node.name.is_empty() {
                        node.name = name;
                    }
                }
                '[' | '(' if open.len() > MOST_DEPTH => return None,
                '[' | '(' => open.push(Self { keyword: std::mem::take(&mut word).to_lowercase(), ..Self::default() }),
                ',' | ']' | ')' => {
                    open.last_mut()?.numbers.extend(std::mem::take(&mut word).parse::<f64>().ok());
                    if letter != ',' {
                        let closed = open.pop()?;
                        open.last_mut()?.children.push(closed);
                    }
                }
                _ if letter.is_whitespace() => {}
                _ => word.push(letter),
            }
        }
        open.pop().filter(|_| open.is_empty())
    }

    /// Searches depth first, in the order of the text.
    fn find(&self, is_wanted: &dyn Fn(&Self) -> bool) -> Option<&Self> {
        self.children.iter().find_map(|child| if is_wanted(child) { Some(child) } else { child.find(is_wanted) })
    }

    fn named(&self, keywords: &[&str]) -> Option<&Self> {
        self.find(&|node| keywords.contains(&node.keyword.as_str()))
    }

    /// Returns the metres or radians of a node's own unit, which version 2 may give with each axis instead.
    fn unit(&self) -> Option<f64> {
        let stated = self.children.iter().find(|child| child.keyword.ends_with("unit"));
        let of_axis = || self.children.iter().find(|child| child.keyword == "axis")?.unit();
        stated.and_then(|unit| unit.numbers.first().copied()).or_else(of_axis).filter(|size| *size > 0.0)
    }

    fn parameter(&self, name_starts: &[&str]) -> Option<&Self> {
        self.find(&|node| node.keyword == "parameter" && name_starts.iter().any(|start| node.name.starts_with(start)))
    }

    fn value(&self, name_starts: &[&str]) -> Option<f64> {
        self.parameter(name_starts)?.numbers.first().copied()
    }
}

pub fn system_of_text(text: &str) -> Option<System> {
    let text = text.trim();
    if let Some(code) = text.to_lowercase().strip_prefix("epsg:") {
        system_of_code(code.parse().ok()?)
    } else if text.starts_with('+') {
        system_of_proj(text)
    } else if text.contains('[') {
        system_of_wkt(&Node::parse(text)?)
    } else {
        system_of_arcinfo(&Header::of_lines(text))
    }
}

fn system_of_wkt(root: &Node) -> Option<System> {
    const GEOGRAPHIC: [&str; 4] = ["geogcs", "geogcrs", "geodcrs", "geographiccrs"];
    const PROJECTED: [&str; 5] = ["projcs", "projcrs", "projectedcrs", "local_cs", "engcrs"];
    let node = root.named(&[&GEOGRAPHIC[..], &PROJECTED].concat())?;
    let mut system = if GEOGRAPHIC.contains(&node.keyword.as_str()) {
        let degrees = node.unit().map_or(1.0, f64::to_degrees);
        System { unit: Unit::Known(degrees), ..System::new(Projection::Angles) }
    } else {
        projected(node)
    };
    if let Some(&[radius, inverse_flattening, ..]) =
        node.named(&["spheroid", "ellipsoid"]).map(|body| &body.numbers[..])
    {
        system.body = Body::new(radius, inverse_flattening);
    }
    let vertical = root.named(&["vert_cs", "vertcs", "vertcrs", "verticalcrs"]);
    system.height_unit = vertical.and_then(Node::unit).map(Unit::Known);
    Some(system)
}

fn projected(node: &Node) -> System {
    let method = node.named(&["projection", "method"]).map_or("", |method| &method.name);
    let is_for_web = [method, &node.name]
        .iter()
        .any(|name| ["pseudomercator", "webmercator", "auxiliarysphere"].iter().any(|mark| name.contains(mark)));
    let mut system = System::new(if is_for_web {
        Projection::WebMercator
    } else if method.starts_with("mercator") {
        Projection::Mercator
    } else if ["equirectangular", "equidistantcylindrical", "platecarree"].iter().any(|name| method.starts_with(name)) {
        Projection::Equirectangular
    } else {
        Projection::Local
    });
    system.unit = node.unit().map_or(Unit::Unknown("which is not named".into()), Unit::Known);
    system.true_latitude = node.value(&["standardparallel1", "latitudeof1ststandard"]).unwrap_or(0.0);
    system.scale_factor = node.value(&["scalefactor"]).unwrap_or(1.0);
    system.origin_latitude = node.value(&["latitudeoforigin", "latitudeofnaturalorigin"]).unwrap_or(0.0);
    let northing_unit = node.parameter(&["falsenorthing"]).and_then(Node::unit).or(node.unit()).unwrap_or(1.0);
    system.false_northing = node.value(&["falsenorthing"]).unwrap_or(0.0) * northing_unit;
    system
}

fn system_of_arcinfo(header: &Header) -> Option<System> {
    // A number is how many of the unit make a metre.
    let length =
        |name: &str| name.parse::<f64>().map_or_else(|_| Unit::of_name(name), |count| Unit::Known(1.0 / count));
    let mut system = match (header.word("projection")?, header.word("units")) {
        ("geographic", Some("ds")) => System { unit: Unit::Known(1.0 / 3600.0), ..System::new(Projection::Angles) },
        ("geographic", _) => System::new(Projection::Angles),
        // Its parameters have no names, so the scale on the ground cannot be told.
        ("mercator", _) => return None,
        (_, unit) => System { unit: unit.map_or(Unit::Known(1.0), length), ..System::new(Projection::Local) },
    };
    system.height_unit = header.word("zunits").filter(|&unit| unit != "no").map(length);
    Some(system)
}
