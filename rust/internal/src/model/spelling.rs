//! Guesses which setting a name was meant to be.

/// A name is a slip of another if this many letters at most are missing, added, wrong or swapped.
const MOST_SLIPS: usize = 2;

/// Returns the known name that differs from this one by a few letters, or by some whole words after the same first one.
pub fn meant<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = name.to_lowercase();
    let words: Vec<_> = name.split('_').collect();
    let slips = |candidate: &&str| strsim::damerau_levenshtein(&name, candidate);
    let is_alike = |candidate: &&str| {
        let its_words: Vec<_> = candidate.split('_').collect();
        let is_shortened = words.len() > 1 && words.iter().all(|word| its_words.contains(word));
        let is_lengthened = its_words.len() > 2 && its_words.iter().all(|word| words.contains(word));
        slips(candidate) <= MOST_SLIPS || words[0] == its_words[0] && (is_shortened || is_lengthened)
    };
    known.iter().copied().filter(is_alike).min_by_key(slips)
}

#[cfg(test)]
mod tests {
    use super::meant;

    const KNOWN: [&str; 4] = ["rail_max_grade", "rail_bed_width", "rail_line", "station_size"];

    #[test]
    fn a_slip_or_a_missing_word_leads_to_the_setting() {
        for name in ["rail_max_grad", "rial_max_grade", "Rail_MaxGrade", "rail_grade", "rail_max_grade_percent"] {
            assert_eq!(meant(name, &KNOWN), Some("rail_max_grade"), "{name}");
        }
    }

    #[test]
    fn the_names_of_a_game_are_left_alone() {
        for name in ["station_name", "rail_owner", "rail_line_colour", "width", "_edit_lock_", ""] {
            assert_eq!(meant(name, &KNOWN), None, "{name}");
        }
    }
}
