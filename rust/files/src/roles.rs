//! Tells what a texture is for, and which others it belongs with, by the words in its file's name.

use heck::ToSnakeCase;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Albedo,
    Normal,
    /// A normal map whose green points down.
    DirectXNormal,
    Roughness,
    /// Occlusion in red, and roughness in green.
    OcclusionAndRoughness,
    Occlusion,
    Height,
    /// One that ground has no use for, such as metalness.
    Unused,
}

/// Up to three words in a row count as one, so "ambient occlusion" and "nor gl" are here too.
const WORDS: [(Role, &[&str]); 8] = [
    (Role::Albedo, &["albedo", "basecolor", "basecolour", "color", "colour", "col", "diffuse", "diff", "alb"]),
    (Role::Normal, &["normal", "normals", "normalgl", "normalogl", "normalopengl", "nrm", "nor", "norgl", "norm"]),
    (Role::DirectXNormal, &["normaldx", "normaldirectx", "nordx", "nrmdx"]),
    (Role::Roughness, &["rough", "roughness", "rgh"]),
    (Role::OcclusionAndRoughness, &["orm", "arm"]),
    (Role::Occlusion, &["ao", "occlusion", "ambientocclusion"]),
    (Role::Height, &["height", "heightmap", "disp", "displacement", "bump"]),
    (Role::Unused, &["metallic", "metalness", "spec", "specular", "gloss", "opacity", "emission", "preview"]),
];
/// These count only as a name's last word.
const INITIALS: [(Role, &str); 5] =
    [(Role::Albedo, "d"), (Role::Albedo, "c"), (Role::Normal, "n"), (Role::Roughness, "r"), (Role::Height, "h")];

/// The files of one material.
#[derive(Debug, PartialEq)]
pub struct TextureSet {
    /// The words that their names share, in lower case.
    pub name: String,
    /// The index of each among the names, and what it is for. The colour may be missing.
    pub members: Vec<(usize, Role)>,
}

/// Returns the words of a name that do not tell its role, and that role. The last known word decides, so
/// "rough_plaster_diff" is a colour. A name with none is taken for the colour.
fn parse(name: &str) -> (String, Role) {
    let snake_case = name.to_snake_case();
    let mut words: Vec<_> = snake_case.split('_').filter(|word| !is_resolution(word)).collect();
    let role_of = |word: &str| WORDS.iter().find(|(_, known)| known.contains(&word)).map(|&(role, _)| role);
    let by_initial = INITIALS.iter().find(|(_, initial)| words.len() > 1 && words.last() == Some(initial));
    let by_word = (1..=words.len()).rev().find_map(|end| {
        let spans = [end.saturating_sub(3), end.saturating_sub(2), end - 1].map(|start| start..end);
        spans.into_iter().find_map(|span| Some((role_of(&words[span.clone()].concat())?, span)))
    });
    let found = by_word.or_else(|| Some((by_initial?.0, words.len() - 1..words.len())));
    let (role, span) = found.unwrap_or((Role::Albedo, 0..0));
    words.drain(span);
    (words.join(" "), role)
}

/// Whether a word is a size such as "2k", or the format that follows it in the names of some libraries.
fn is_resolution(word: &str) -> bool {
    word.strip_suffix('k').is_some_and(|number| number.parse::<u8>().is_ok()) || ["png", "jpg"].contains(&word)
}

/// Sorts files into materials. Each is a folder with a name that has no extension. Files with at most one colour among
/// them and no role twice are one material, however they are named.
pub fn sets_of(files: &[(&str, &str)]) -> Vec<TextureSet> {
    let mut sets: Vec<(&str, TextureSet)> = Vec::new();
    for (index, &(folder, name)) in files.iter().enumerate() {
        let (stem, role) = parse(name);
        let name = if stem.is_empty() { folder.rsplit('/').next().unwrap_or_default().to_owned() } else { stem };
        match sets.iter_mut().find(|(known, set)| *known == folder && set.name == name) {
            Some((_, set)) => set.members.push((index, role)),
            None => sets.push((folder, TextureSet { name, members: vec![(index, role)] })),
        }
    }
    let mut sets: Vec<_> = sets.into_iter().map(|(_, set)| set).collect();
    let members: Vec<_> = sets.iter().flat_map(|set| set.members.clone()).collect();
    let is_repeated = |role: Role| role != Role::Unused && members.iter().filter(|member| member.1 == role).count() > 1;
    if !members.iter().any(|&(_, role)| is_repeated(role)) {
        sets.sort_by_key(|set| !set.has(Role::Albedo));
        sets.truncate(1);
        if let Some(only) = sets.first_mut() {
            only.members = members;
        }
    }
    sets
}

impl TextureSet {
    pub fn has(&self, role: Role) -> bool {
        self.members.iter().any(|member| member.1 == role)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_give_a_role_and_the_last_decides() {
        let names = [
            ("Rock023_1K-JPG_NormalGL", "rock023", Role::Normal),
            ("Rock023_1K-JPG_NormalDX", "rock023", Role::DirectXNormal),
            ("Rock023_1K-JPG_AmbientOcclusion", "rock023", Role::Occlusion),
            ("mud_arm_2k", "mud", Role::OcclusionAndRoughness),
            ("mud_nor_gl_2k", "mud", Role::Normal),
            ("rough_plaster_diff_4k", "rough plaster", Role::Albedo),
            ("Wet Sand Base Color", "wet sand", Role::Albedo),
            ("T_Moss_N", "t moss", Role::Normal),
            ("northern_farm", "northern farm", Role::Albedo),
        ];
        for (name, stem, role) in names {
            assert_eq!(parse(name), (stem.into(), role), "{name}");
        }
    }

    #[test]
    fn files_are_sorted_into_materials_by_folder_and_name() {
        let files = [("a", "mud_diff"), ("a", "moss"), ("a", "mud_nor"), ("x/slate", "albedo"), ("a", "moss_rough")];
        let sets: Vec<_> = sets_of(&files).into_iter().map(|set| (set.name, set.members)).collect();
        let expected = [
            ("mud".into(), vec![(0, Role::Albedo), (2, Role::Normal)]),
            ("moss".into(), vec![(1, Role::Albedo), (4, Role::Roughness)]),
            ("slate".into(), vec![(3, Role::Albedo)]),
        ];
        assert_eq!(sets, expected);
    }

    #[test]
    fn one_colour_takes_the_other_maps_whatever_they_are_called() {
        let sets = sets_of(&[("a", "bumps_normal"), ("b", "lawn")]);
        assert_eq!(sets, [TextureSet { name: "lawn".into(), members: vec![(0, Role::Normal), (1, Role::Albedo)] }]);
    }
}
