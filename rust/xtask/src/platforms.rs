//! `cargo xtask platforms`: runs the engine-free tests for other platforms, under emulators, on x86-64 Linux.

use crate::{cargo, root, target};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

struct Platform {
    name: &'static str,
    triple: &'static str,
    compiler: &'static str,
    runner: &'static str,
    /// Debian's, for the compiler and the runner.
    packages: &'static str,
    /// What `cargo test` is given.
    tests: &'static str,
}

const PLATFORMS: [Platform; 2] = [
    Platform {
        name: "arm64",
        triple: "aarch64-unknown-linux-gnu",
        compiler: "aarch64-linux-gnu-gcc",
        runner: "qemu-aarch64 -L /usr/aarch64-linux-gnu",
        packages: "gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user",
        tests: "--package belvedere-core --package belvedere-internal --tests golden",
    },
    Platform {
        name: "windows",
        triple: "x86_64-pc-windows-gnu",
        compiler: "x86_64-w64-mingw32-gcc",
        runner: "wine",
        packages: "gcc-mingw-w64-x86-64 wine wine64",
        tests: "--package belvedere-core --package belvedere-internal --package belvedere-files --tests",
    },
];

pub fn run(only: Option<&str>) -> Result<()> {
    let chosen: Vec<_> = PLATFORMS.iter().filter(|platform| only.is_none_or(|name| name == platform.name)).collect();
    ensure!(!chosen.is_empty(), "There is no such platform. Use arm64 or windows.");
    for platform in chosen {
        println!("\n== {}", platform.name);
        let needs = || format!("{} needs Debian's {}, or the like", platform.name, platform.packages);
        platform.test().with_context(needs)?;
    }
    Ok(())
}

impl Platform {
    fn test(&self) -> Result<()> {
        let folder = target().join("platforms");
        fs::create_dir_all(&folder)?;
        if self.name == "windows" {
            let mut command = Command::new(self.compiler);
            command.arg("-shared").arg(root().join("rust/xtask/src/process_prng.c"));
            crate::run(command.arg("-o").arg(folder.join("bcryptprimitives.dll")))?;
            crate::run(&mut self.cargo("build --package belvedere-godot", &folder)?)?;
        }
        crate::run(&mut self.cargo(&format!("test {}", self.tests), &folder)?)
    }

    /// Without `rustup target add`, the standard library is built from the `rust-src` component.
    fn cargo(&self, arguments: &str, folder: &Path) -> Result<Command> {
        let mut command = cargo(&format!("{arguments} --locked --target {}", self.triple));
        let variable = |name: &str| format!("CARGO_TARGET_{}_{name}", self.triple.to_uppercase().replace('-', "_"));
        command.env(variable("LINKER"), self.compiler).env(variable("RUNNER"), self.runner);
        command.env("CARGO_TARGET_DIR", folder).env("CARGO_PROFILE_DEV_DEBUG", "false");
        command.env("WINEPREFIX", folder.join("wine")).env("WINEPATH", folder).env("WINEDEBUG", "-all");
        let libraries = sysroot()?.join("lib/rustlib");
        if !libraries.join(self.triple).exists() {
            ensure!(libraries.join("src").exists(), "Run `rustup target add {}` first.", self.triple);
            command.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std");
            if self.name == "windows" {
                self.build_startup_objects(&libraries, folder)?;
                command.env(variable("RUSTFLAGS"), format!("-Lnative={}", folder.display()));
            }
        }
        Ok(command)
    }

    /// These two belong to the standard library for MinGW, and Cargo does not build them with it.
    fn build_startup_objects(&self, libraries: &Path, folder: &Path) -> Result<()> {
        for name in ["rsbegin", "rsend"] {
            let mut command = Command::new("rustc");
            command.env("RUSTC_BOOTSTRAP", "1").args(["--emit=obj", "--target", self.triple]);
            command.arg(libraries.join(format!("src/rust/library/rtstartup/{name}.rs")));
            crate::run(command.arg("-o").arg(folder.join(format!("{name}.o"))))?;
        }
        Ok(())
    }
}

fn sysroot() -> Result<PathBuf> {
    let output = Command::new("rustc").args(["--print", "sysroot"]).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().into())
}
