//! Judges Godot's log. A test announces an error that it causes with a line `EXPECT: part of its text`.

use anyhow::{Result, ensure};

const PROBLEMS: [&str; 6] = ["ERROR:", "WARNING:", "panicked", "leaked", "[panic", "handle_crash"];
/// Said by the engine about the machine, whatever the project does.
const ABOUT_THE_MACHINE: [&str; 3] = ["as `root`/superuser", "Could not set V-Sync mode", "XDG_RUNTIME_DIR"];

#[derive(Default)]
pub struct Checker {
    expected: Vec<String>,
    problems: Vec<String>,
    /// Within the stack trace of something that was expected.
    muted: bool,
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
        if let Some(text) = line.strip_prefix("REPORT: ") {
            return self.reports.push(text.into());
        }
        if !self.muted && PROBLEMS.iter().any(|sign| line.contains(sign)) {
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
}
