//! The guarantees, on random and on hand-picked scenes.

mod caves;
mod determinism;
mod earthworks;
mod erosion;
mod ground;
mod lines;
mod meshes;
mod queries;
mod scatter;
mod scenes;
mod screen;
mod sculpting;
mod slope;
mod spans;
mod storage;
