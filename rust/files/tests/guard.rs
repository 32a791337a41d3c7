//! The last good file outlives a failed write, and what cannot fit in memory is refused.

use belvedere_files::memory::has_room;
use belvedere_files::write::guard::{LastGood, check_complete};
use std::fs;

#[test]
fn the_last_good_file_comes_back_and_nothing_is_left_beside_it() {
    for is_replaced in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level.res");
        fs::write(&path, "good").unwrap();
        let last_good = LastGood::keep(&path, is_replaced).unwrap();
        if is_replaced {
            fs::remove_file(&path).unwrap();
        }
        fs::write(&path, "cut o").unwrap();
        last_good.restore().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "good");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_failed_first_write_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.res");
    let last_good = LastGood::keep(&path, false).unwrap();
    fs::write(&path, "cut o").unwrap();
    last_good.restore().unwrap();
    assert!(!path.exists());
}

#[test]
fn checking_a_complete_file_leaves_its_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.res");
    fs::write(&path, "whole").unwrap();
    check_complete(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "whole");
}

#[test]
fn there_is_room_for_a_small_import_and_none_for_a_petabyte() {
    assert!(has_room(40 << 20));
    assert!(!has_room(1 << 50));
}
