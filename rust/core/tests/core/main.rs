//! The guarantees, on random and on hand-picked scenes.

mod determinism;
mod earthworks;
mod ground;
mod lines;
mod meshes;
mod queries;
mod scenes;
mod slope;
mod storage;
