//! Belvedere's Godot classes. They read the scene into plain data, hand it to `belvedere-internal`, and turn the
//! results into nodes and resources. No algorithm lives here, and only private copies of resources go to a worker thread.

mod aftermath;
mod authoring;
mod biome;
mod channel;
mod control;
mod control_map;
mod convert;
mod copying;
mod diagnostics;
mod edit_layer;
mod editor;
mod erosion;
mod export;
mod feature;
mod file_job;
mod files;
mod generator;
mod height_image;
mod hints;
mod images;
mod import_source;
mod impostor;
mod lake;
mod landform;
mod landscape;
mod list;
mod lost;
mod navigation;
mod painter;
mod physics;
mod prop;
mod river;
mod scatter;
mod scatter_item;
mod scatter_rule;
mod shading;
mod storage;
mod stored;
mod style;
mod texture;
mod threads;
mod tree;
mod uniforms;
mod watch;
mod workers;

#[allow(unsafe_code, reason = "gdext requires it of the entry point")]
mod entry {
    use godot::classes::Os;
    use godot::init::InitStage;
    use godot::prelude::*;

    const DOCS_WARNING: &str = "RegisterDocsInExport";

    struct Belvedere;

    #[gdextension]
    unsafe impl ExtensionLibrary for Belvedere {
        fn on_stage_init(stage: InitStage) {
            // One library serves the editor and exported games, where gdext would warn that it holds the editor's
            // help. gdext reads this between the two stages.
            let system = Os::singleton();
            let name = "GDRUST_SUPPRESSED_WARNINGS";
            match stage {
                InitStage::Servers if !system.has_feature("editor") && !system.has_environment(name) => {
                    system.set_environment(name, DOCS_WARNING);
                }
                InitStage::Scene if system.get_environment(name) == DOCS_WARNING => system.unset_environment(name),
                _ => {}
            }
            if stage == InitStage::Scene {
                crate::storage::install();
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::storage::uninstall();
                crate::workers::shut_down();
            }
        }
    }
}
