//! Finds Godot, and runs it with its log checked.

use crate::log::Checker;
use anyhow::{Context, Result, bail, ensure};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const OLDEST: (u32, u32) = (4, 4);
/// A run that prints nothing for this long has hung.
const SILENCE: Duration = Duration::from_secs(150);

pub struct Godot(PathBuf);

pub fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// Whether a program is Godot, and new enough.
pub fn is_usable(program: &Path) -> bool {
    let version = || {
        let output = Command::new(program).args(["--headless", "--version"]).output().ok()?;
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        let mut numbers = text.lines().last()?.split('.').map(|number| number.parse::<u32>().ok());
        numbers.next()?.zip(numbers.next()?)
    };
    version().is_some_and(|version| version >= OLDEST)
}

impl Godot {
    pub fn find() -> Result<Self> {
        if let Some(chosen) = std::env::var_os("GODOT").filter(|chosen| !chosen.is_empty()).map(PathBuf::from) {
            ensure!(
                is_usable(&chosen),
                "GODOT is {}, which is not Godot 4.4 or later. Point it at the editor's executable.",
                chosen.display()
            );
            return Ok(Self(chosen));
        }
        if let Some(found) =
            ["godot", "godot4", "Godot"].map(PathBuf::from).into_iter().find(|program| is_usable(program))
        {
            return Ok(Self(found));
        }
        let advice = "Godot could not be installed. Get 4.4 or later from https://godotengine.org/download, and set GODOT to its executable";
        crate::download::private_godot().map(Self).context(advice)
    }

    /// Linux's, from `$GODOT_TEMPLATE`, or where Debian puts it.
    pub fn release_template(&self) -> Option<PathBuf> {
        let private = self.0.with_file_name("root/usr/bin/godot-template-release");
        let chosen = std::env::var_os("GODOT_TEMPLATE").map(PathBuf::from);
        chosen.into_iter().chain([private, "/usr/bin/godot-template-release".into()]).find(|path| path.is_file())
    }

    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.0);
        command.arg("--path").arg(project);
        command
    }

    /// For a scratch project: the editor's settings are kept beside it, away from the user's own.
    pub fn isolated(&self, project: &Path) -> Command {
        // Tests imitate a full disk with a limit on the size of files, whose signal would otherwise end Godot.
        let mut command = if cfg!(unix) { Command::new("sh") } else { Command::new(&self.0) };
        if cfg!(unix) {
            command.args(["-c", "trap '' XFSZ; exec \"$0\" \"$@\""]).arg(&self.0);
        }
        command.arg("--path").arg(project);
        for name in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA"] {
            command.env(name, project.with_extension("home"));
        }
        command
    }

    /// Like [`Self::isolated`], with a window: on the display, or else under Xvfb. `None` when there is neither.
    pub fn windowed(&self, project: &Path) -> Option<Command> {
        let mut command = self.isolated(project);
        command.args(["--audio-driver", "Dummy"]);
        if has_display() {
            return Some(command);
        }
        Command::new("xvfb-run").arg("--help").output().ok()?;
        let mut wrapped = Command::new("xvfb-run");
        wrapped
            .args(["--auto-servernum", "--server-args=-screen 0 1600x1000x24"])
            .arg(command.get_program())
            .args(command.get_args());
        wrapped.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Some(wrapped)
    }
}

/// Runs Godot, and fails on any error, panic or leak in its log, whatever its exit code.
pub fn run_checked(command: &mut Command) -> Result<Checker> {
    let (reader, writer) = std::io::pipe()?;
    let mut child = command
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()
        .context("Could not start Godot.")?;
    // The command still holds the pipe, which would keep it from ever ending.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let (sender, lines) = channel();
    std::thread::spawn(move || {
        BufReader::new(reader).split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let mut checker = Checker::default();
    loop {
        match lines.recv_timeout(SILENCE) {
            Ok(line) => checker.read(String::from_utf8_lossy(&line).trim_end()),
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                child.kill()?;
                bail!("Godot printed nothing for {} seconds, and was stopped.", SILENCE.as_secs());
            }
        }
    }
    let status = child.wait()?;
    checker.verdict()?;
    ensure!(status.success(), "Godot failed ({status}).");
    Ok(checker)
}
