//! The few things that the classes ask of the editor. They go by name, since an exported game has no such classes.

use godot::classes::Engine;
use godot::prelude::*;

const SEVERITY_ERROR: i32 = 2;

pub fn is_running() -> bool {
    Engine::singleton().is_editor_hint()
}

fn interface() -> Option<Gd<Object>> {
    let engine = Engine::singleton();
    (is_running() && engine.has_singleton("EditorInterface")).then(|| engine.get_singleton("EditorInterface"))?
}

/// Logs an error, and shows it over the editor's window.
pub fn show_error(message: &str) {
    godot_error!("{message}");
    if let Some(mut toaster) = part("get_editor_toaster") {
        toaster.call("push_toast", &[message.to_variant(), SEVERITY_ERROR.to_variant()]);
    }
}

/// Marks the scene in front as unsaved, once the editor has finished what it is doing.
pub fn mark_scene_unsaved() {
    if let Some(mut interface) = interface() {
        interface.call_deferred("mark_scene_as_unsaved", &[]);
    }
}

/// Tells the FileSystem dock of a file that changed without its knowing.
pub fn update_file(path: &GString) {
    if let Some(mut file_system) = part("get_resource_filesystem") {
        file_system.call("update_file", &[path.to_variant()]);
        // Only a scan finds a new folder.
        if !file_system.call("get_filesystem_path", &[path.get_base_dir().to_variant()]).booleanize() {
            file_system.call_deferred("scan", &[]);
        }
    }
}

/// Whether the engine saves by writing a new file and renaming it.
pub fn saves_by_renaming() -> bool {
    let setting = "filesystem/on_save/safe_save_on_backup_then_rename".to_variant();
    part("get_editor_settings").is_some_and(|mut settings| settings.call("get_setting", &[setting]).booleanize())
}

fn part(getter: &str) -> Option<Gd<Object>> {
    interface()?.call(getter, &[]).try_to().ok()
}
