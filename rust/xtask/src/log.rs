//! Judges Godot's log. A test announces an error that it causes with a line `EXPECT: part of its text`.
//! Between `EXCUSE: true` and `EXCUSE: false` it may cause any plain error or warning.

use anyhow::{Result, ensure};

const PLAIN_PROBLEMS: [&str; 2] = ["ERROR:", "WARNING:"];
const GRAVE_PROBLEMS: [&str; 4] = ["panicked", "leaked", "[panic", "handle_crash"];
/// Said by the engine about the machine, whatever the project does.
const ABOUT_THE_MACHINE: [&str; 3] = ["as `root`/superuser", "Could not set V-Sync mode", "XDG_RUNTIME_DIR"];

#[derive(Default)]
pub struct Checker {
    expected: Vec<String>,
    problems: Vec<String>,
    /// Within the stack trace of something that was expected.
    muted: bool,
    excuses_errors: bool,
    pub passed: usize,
    /// The lines that start with `REPORT: `, for comparing one run with another.
    pub reports: Vec<String>,
}

impl Checker {
    pub fn read(&mut self, line: &str) {
        if self.muted && line.starts_with(char::is_whitespace) {
            return;
        }
        self.muted = ABOUT_THE_MACHINE.iter().any(|text| line.contains(text));
        if let Some(text) = line.strip_prefix("EXPECT: ") {
            return self.expected.push(text.into());
        }
        if let Some(on) = line.strip_prefix("EXCUSE: ") {
            self.excuses_errors = on == "true";
            return;
        }
        let is_plain = PLAIN_PROBLEMS.iter().any(|sign| line.starts_with(sign));
        self.muted |= self.excuses_errors && is_plain && !GRAVE_PROBLEMS.iter().any(|sign| line.contains(sign));
        if let Some(text) = line.strip_prefix("REPORT: ") {
            return self.reports.push(text.into());
        }
        if !self.muted && PLAIN_PROBLEMS.iter().chain(&GRAVE_PROBLEMS).any(|sign| line.contains(sign)) {
            match self.expected.iter().position(|text| line.contains(text)) {
                Some(index) => self.muted = !self.expected.remove(index).is_empty(),
                None => self.problems.push(line.into()),
            }
        }
        if let Some((count, _)) = line.split_once(" passed, ") {
            self.passed += count.parse().unwrap_or(0);
        }
        // The editor's progress bars are noise.
        if !self.muted && !line.is_empty() && !line.starts_with(['[', '\u{1b}']) {
            println!("{line}");
        }
    }

    pub fn verdict(&self) -> Result<()> {
        ensure!(
            self.problems.is_empty(),
            "Godot's log has {} problems. The first:\n{}",
            self.problems.len(),
            self.problems[0]
        );
        ensure!(self.expected.is_empty(), "Expected errors never came: {:?}", self.expected);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Checker;

    fn passes(log: &str) -> bool {
        let mut checker = Checker::default();
        log.lines().for_each(|line| checker.read(line));
        checker.verdict().is_ok()
    }

    #[test]
    fn only_announced_errors_pass_and_they_must_come() {
        assert!(passes("ok\nEXPECT: no map\nERROR: There is no map\n   at: somewhere"));
        assert!(!passes("SCRIPT ERROR: Invalid call"));
        assert!(!passes("WARNING: ObjectDB instances leaked at exit"));
        assert!(!passes("EXPECT: no map"));
        assert!(!passes("EXPECT: no map\nERROR: no map\nERROR: no map"));
    }

    #[test]
    fn an_excuse_covers_plain_errors_only_and_only_while_it_lasts() {
        assert!(passes("EXCUSE: true\nERROR: refused\n   at: somewhere\nEXCUSE: false"));
        assert!(!passes("EXCUSE: true\nERROR: [panic src/lib.rs:1] index out of range"));
        assert!(!passes("EXCUSE: true\nSCRIPT ERROR: Invalid call"));
        assert!(!passes("EXCUSE: true\nEXCUSE: false\nERROR: refused"));
    }
}
