//! OpenEXR, with channels of any name.

use super::{Picture, Scale};
use crate::{Result, area, checked_size, damaged};
use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers, read};
use std::io::Cursor;

pub fn decode(bytes: &[u8]) -> Result<Picture> {
    for header in MetaData::read_from_buffered(Cursor::new(bytes), false).map_err(damaged)?.headers {
        let size = checked_size(header.layer_size.0 as u64, header.layer_size.1 as u64)?;
        if header.chunk_count * 16 > bytes.len() {
            return Err(damaged("it is too short for the size in its header"));
        }
        crate::check_memory(size, header.channels.list.len().min(4), header.channels.bytes_per_pixel)?;
    }
    let reader = read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let layer = reader.all_attributes().pedantic().from_buffered(Cursor::new(bytes)).map_err(damaged)?.layer_data;
    let size = checked_size(layer.size.0 as u64, layer.size.1 as u64)?;
    let all = &layer.channel_data.list;
    // Channels are stored by name, so the first is usually alpha or blue. Blender puts a layer's name before each.
    let named = |name: &str| all.iter().find(|channel| channel.name.to_string().rsplit('.').next() == Some(name));
    let mut planes: Vec<_> = ["R", "G", "B", "A"].into_iter().map_while(named).collect();
    if planes.len() < 3 {
        let other = all.iter().find(|channel| !channel.name.eq("A")).or(all.first());
        planes = named("R").or(named("Y")).or(other).into_iter().collect();
    }
    if planes.is_empty() || planes.iter().any(|plane| plane.sample_data.len() != area(size)) {
        return Err(damaged("it has no channel of its full size"));
    }
    let pixel = |index| planes.iter().map(move |plane| plane.sample_data.value_by_flat_index(index).to_f32());
    Ok(Picture::new("EXR", size, planes.len(), (0..area(size)).flat_map(pixel).collect(), Scale::Unknown))
}
