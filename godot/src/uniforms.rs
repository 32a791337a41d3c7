//! Lists the uniforms of a shader.

use godot::classes::Shader;
use godot::prelude::*;

pub fn names(shader: &Shader) -> Vec<String> {
    let name_of = |uniform: Variant| Some(uniform.try_to::<VarDictionary>().ok()?.get("name")?.to_string());
    shader.get_shader_uniform_list().iter_shared().filter_map(name_of).collect()
}
