//! XYZ, ASCII grids, and the coordinate systems beside them.

use crate::*;

const XYZ: &str = "500.5 20 1.5\n510.5 20 2\n520.5 20 3\n500.5 10 4\n510.5 10 5\n520.5 10 -6.25\n";
const FEET: &str = r#"PROJCS["A",GEOGCS["B",DATUM["C",SPHEROID["D",6378137,298.257222101]],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],UNIT["Foot_US",0.304800609601219]],VERTCS["E",UNIT["Foot",0.3048]]"#;

fn grid(cell: f64, south: f64) -> String {
    format!("ncols 2\nnrows 2\nxllcorner 10\nyllcorner {south}\ncellsize {cell}\n100 200\n300 400\n")
}

fn with_system(grid: &str, system: &str) -> Picture {
    open(&[("a.asc", grid.as_bytes()), ("a.prj", system.as_bytes())]).unwrap()
}

#[test]
fn xyz_opens_however_it_was_saved() {
    let quoted: String =
        XYZ.lines().map(|line| format!("\"{}\"\n", line.replace(' ', "\",\"").replace('.', ","))).collect();
    let reordered: String = XYZ.lines().map(|line| line.rsplit(' ').collect::<Vec<_>>().join(",") + "\n").collect();
    let texts = [
        XYZ.replace('\n', "\r\n"),
        XYZ.replace('\n', "\r"),
        XYZ.replace(' ', "\t"),
        XYZ.replace(' ', ", "),
        XYZ.replace(' ', "   ").replace('.', ","),
        format!("\u{feff}X,Y,Z\n{}\n\n\u{1a}", XYZ.replace(' ', ",")),
        format!("sep=;\nRechts;Hoch;Höhe\n{}", XYZ.replace(' ', ";").replace('.', ",")),
        format!("# A comment\n{}", XYZ.trim_end()),
        format!("elevation,northing,easting\n{reordered}"),
        quoted,
    ];
    let wide: Vec<_> = format!("\u{feff}{XYZ}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain([wide]) {
        for name in ["a.xyz", "a.txt"] {
            let picture = open(&[(name, &bytes)]).unwrap_or_else(|error| panic!("{error} {}", bytes.escape_ascii()));
            assert_eq!(picture.values, [1.5, 2.0, 3.0, 4.0, 5.0, -6.25]);
            assert_spacing(&picture, [10.0; 2]);
        }
    }
}

#[test]
fn xyz_that_is_no_grid_or_is_cut_off_says_so() {
    let cloud: String = (0..200)
        .map(|index| format!("{:.2} {:.2} 5\n", f64::from(index).sin() * 90.0, f64::from(index).sqrt()))
        .collect();
    assert!(refusal(&[("a.xyz", cloud.as_bytes())]).contains("regular grid"));
    assert!(refusal(&[("a.xyz", format!("{XYZ}530.5 10").as_bytes())]).contains("line 7"));
    assert!(refusal(&[("a.xyz", format!("{XYZ}520.5 10 9").as_bytes())]).contains("two heights"));
}

#[test]
fn a_prj_in_any_dialect_gives_the_unit() {
    let second_version = r#"GEOGCRS["WGS 84",DATUM["A",ELLIPSOID["B",6378137,298.257223563,LENGTHUNIT["metre",1]]],CS[ellipsoidal,2],
        AXIS["lat",north,ANGLEUNIT["degree",0.0174532925199433]],AXIS["lon",east,ANGLEUNIT["degree",0.0174532925199433]]]"#;
    for system in [DEGREES, second_version, "Projection GEOGRAPHIC\r\nZunits NO\r\nUnits DD", "EPSG:4326"] {
        let picture = with_system(&grid(0.5, 59.5), system);
        assert_spacing(&picture, [27_900.0, 55_706.0]);
        assert_eq!((picture.values[0], picture.warnings.len()), (100.0, 0));
    }
    for system in [FEET, "Projection STATEPLANE\nUnits FEET\nZunits FEET"] {
        let picture = with_system(&grid(10.0, 5.0), system);
        assert_spacing(&picture, [3.048; 2]);
        assert_eq!(heights(&picture)[0], Some(30.48));
    }
    // A system in metres overrules the guess that so small a cell is degrees.
    assert_spacing(&with_system(&grid(0.005, 5.0), "EPSG:32616"), [0.005; 2]);
    assert!(with_system(&grid(10.0, 5.0), "nonsense").warnings[0].contains("unknown"));
}

#[test]
fn degrees_with_no_prj_are_guessed_with_a_warning() {
    let arcminutes = open(&[("a.asc", grid(1.0 / 60.0, 60.0 - 1.0 / 60.0).as_bytes())]).unwrap();
    assert_spacing(&arcminutes, [930.0, 1856.9]);
    let coarse = Heights::of(with_system(&grid(2500.0, 0.0), "EPSG:32616"), Encoding::Auto, false).unwrap();
    assert_eq!(coarse.grid(None), ([4, 4].into(), Some(2500.0 / 3.0)));
    assert!(arcminutes.warnings[0].contains("read as degrees"));
    assert!(open(&[("a.asc", grid(0.25, 60.0).as_bytes())]).unwrap().warnings[0].contains("If it is degrees"));
    assert!(open(&[("a.asc", grid(0.25, 5e6).as_bytes())]).unwrap().warnings.is_empty());
}

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn xyz_in_any_order_with_rounded_places_and_gaps_gives_its_grid(order in Just((0..60).collect::<Vec<i32>>()).prop_shuffle(), step in 0.5..90.0f64, gap in 13..22) {
        let line = |&index: &i32| format!("{:.2} {:.2} {index}\n", 7e5 + f64::from(index % 12) * step, 4e6 - f64::from(index / 12) * step);
        let text: String = order.iter().filter(|&&index| index != gap).map(line).collect();
        let picture = open(&[("a.xyz", text.as_bytes())]).unwrap();
        prop_assert_eq!(heights(&picture), (0..60).map(|index| (index != gap).then_some(index as f32)).collect::<Vec<_>>());
        prop_assert!((picture.spacing.unwrap() - step).abs().max_element() < 0.003);
    }

    #[test]
    fn damaged_text_is_refused_or_sound(damage in any_damage()) {
        let auxiliary = b"<PAMDataset><GeoTransform>1,2,0,1,0,-2</GeoTransform><PAMRasterBand band=\"1\"><Scale>2.0000</Scale></PAMRasterBand></PAMDataset>";
        let grid = grid(10.0, 5.0);
        assert_refused_or_sound(&[("a.xyz", &damaged(XYZ.as_bytes(), &damage))]);
        assert_refused_or_sound(&[("a.asc", grid.as_bytes()), ("a.prj", &damaged(FEET.as_bytes(), &damage))]);
        assert_refused_or_sound(&[("a.asc", grid.as_bytes()), ("a.asc.aux.xml", &damaged(auxiliary, &damage))]);
    }
}
