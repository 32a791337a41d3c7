use crate::scenes::*;
use belvedere_core::codec::DecodeError;
use belvedere_core::glam::dvec2;
use belvedere_core::paint::ControlMap;
use proptest::prelude::*;

fn maps() -> [ControlMap; 2] {
    let mut biomes = ControlMap::Biome(painted().biome_map.unwrap());
    biomes.set_extent(Some(dvec2(512.0, 0.3)));
    [biomes, ControlMap::Mask(painted().masks[1].raster.clone().unwrap())]
}

proptest! {
    #![proptest_config(cases(30))]

    #[test]
    fn maps_come_back_bit_for_bit(limits in any_limit_map()) {
        for map in maps().into_iter().chain([ControlMap::SlopeLimit(limits)]) {
            prop_assert!(ControlMap::decode(&map.encode()) == Ok(map));
        }
    }

    #[test]
    fn damage_is_noticed(at in any::<prop::sample::Index>(), flip in 1..=255u8) {
        let mut bytes = maps()[0].encode();
        let index = at.index(bytes.len());
        prop_assert_eq!(ControlMap::decode(&bytes[..index]), Err(DecodeError::Damaged));
        bytes[index] ^= flip;
        prop_assert!(ControlMap::decode(&bytes).is_err());
    }
}

#[test]
fn a_newer_version_is_told_from_damage() {
    let mut bytes = maps()[0].encode();
    bytes[4] = 9;
    assert_eq!(ControlMap::decode(&bytes), Err(DecodeError::Newer(9)));
}
