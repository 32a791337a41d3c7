//! Writes little-endian TIFFs with any tags, which no encoder crate allows.

use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Tiff {
    /// The type, the count and the bytes of each tag.
    tags: BTreeMap<u16, (u16, usize, Vec<u8>)>,
    /// An empty one is left out of the file.
    pub chunks: Vec<Vec<u8>>,
    pub next: Option<Box<Tiff>>,
}

impl Tiff {
    /// `format` is 1 for unsigned, 2 for signed and 3 for floats.
    pub fn new([width, height]: [u16; 2], bands: u16, bits: u16, format: u16, chunks: Vec<Vec<u8>>) -> Self {
        let tiff = Self { chunks, ..Self::default() }.shorts(256, &[width]).shorts(257, &[height]);
        tiff.shorts(258, &vec![bits; bands.into()]).shorts(262, &[1]).shorts(277, &[bands]).shorts(339, &[format])
    }

    pub fn shorts(mut self, tag: u16, values: &[u16]) -> Self {
        self.tags.insert(tag, (3, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect()));
        self
    }

    fn longs(mut self, tag: u16, values: &[usize]) -> Self {
        self.tags
            .insert(tag, (4, values.len(), values.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect()));
        self
    }

    pub fn doubles(mut self, tag: u16, values: &[f64]) -> Self {
        self.tags.insert(tag, (12, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect()));
        self
    }

    pub fn text(mut self, tag: u16, text: &str) -> Self {
        self.tags.insert(tag, (2, text.len() + 1, [text.as_bytes(), &[0]].concat()));
        self
    }

    /// Gives it square cells, the northing of its top, and GeoTIFF keys that are codes or numbers.
    pub fn located(self, cell: f64, top: f64, codes: &[(u16, u16)], numbers: &[(u16, f64)]) -> Self {
        let mut keys = vec![1, 1, 0, (codes.len() + numbers.len()) as u16];
        keys.extend(codes.iter().flat_map(|&(key, code)| [key, 0, 1, code]));
        keys.extend((0..).zip(numbers).flat_map(|(index, &(key, _))| [key, 34736, 1, index]));
        let numbers: Vec<_> = numbers.iter().map(|number| number.1).chain([0.0]).collect();
        let tiff = self.doubles(33550, &[cell, cell, 0.0]).doubles(33922, &[0.0, 0.0, 0.0, 10.0, top, 0.0]);
        tiff.shorts(34735, &keys).doubles(34736, &numbers)
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut file = b"II*\0\0\0\0\0".to_vec();
        self.append(&mut file, 4);
        file
    }

    fn append(&self, file: &mut Vec<u8>, link: usize) {
        let mut starts = Vec::new();
        for chunk in &self.chunks {
            starts.push(if chunk.is_empty() { 0 } else { file.len() });
            file.extend(chunk);
        }
        let lengths: Vec<_> = self.chunks.iter().map(Vec::len).collect();
        let [starts_tag, lengths_tag] = if self.tags.contains_key(&322) { [324, 325] } else { [273, 279] };
        let tags = self.clone().longs(starts_tag, &starts).longs(lengths_tag, &lengths).tags;
        let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
        for (tag, (kind, count, mut bytes)) in tags {
            if bytes.len() > 4 {
                let place = (file.len() as u32).to_le_bytes().to_vec();
                file.append(&mut bytes);
                bytes = place;
            }
            bytes.resize(4, 0);
            directory
                .extend([&tag.to_le_bytes()[..], &kind.to_le_bytes(), &(count as u32).to_le_bytes(), &bytes].concat());
        }
        let place = (file.len() as u32).to_le_bytes();
        file[link..link + 4].copy_from_slice(&place);
        file.extend(directory);
        file.extend([0; 4]);
        if let Some(next) = &self.next {
            next.append(file, file.len() - 4);
        }
    }
}

pub fn words(values: &[i16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}
