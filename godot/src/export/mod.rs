//! `TerrainGenerator`'s methods that hand on a whole level, its props included: to files, and to the navigation baker.

mod gltf;
mod navigation;
mod surfaces;
mod terrain;
