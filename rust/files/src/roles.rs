//! Tells what a texture is for by the words in its file's name.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Albedo,
    Normal,
    Roughness,
    Occlusion,
    Height,
}

const WORDS: [(Role, &[&str]); 4] = [
    (Role::Normal, &["normal", "normalgl", "nrm", "nor"]),
    (Role::Roughness, &["rough", "roughness", "orm", "arm"]),
    (Role::Occlusion, &["ao", "occlusion", "ambientocclusion", "orm", "arm"]),
    (Role::Height, &["height", "disp", "displacement"]),
];

/// A name with none of the known words is taken for the colour. It has no extension.
pub fn roles_of(name: &str) -> Vec<Role> {
    let name = name.to_lowercase();
    let is_named = |(_, words): &&(Role, &[&str])| name.split(['_', '-']).any(|word| words.contains(&word));
    let roles: Vec<_> = WORDS.iter().filter(is_named).map(|&(role, _)| role).collect();
    if roles.is_empty() { vec![Role::Albedo] } else { roles }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_give_a_role() {
        assert_eq!(roles_of("Rock023_1K-NormalGL"), [Role::Normal]);
        assert_eq!(roles_of("mud_arm_2k"), [Role::Roughness, Role::Occlusion]);
        assert_eq!(roles_of("northern_farm"), [Role::Albedo]);
    }
}
