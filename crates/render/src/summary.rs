//! Figures about a compiled scene.

/// Figures about a compiled scene.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// Triangles in the picture, those of each instance counted.
    pub triangles: u64,
    /// Triangles in memory.
    pub stored_triangles: u64,
    /// Spheres, disks and cylinders, those of each instance counted.
    pub quadrics: u64,
    /// Placed copies of groups.
    pub instances: u64,
    /// Things that give light: emitting objects, lights and the sky.
    pub lights: u64,
    /// The least and greatest corner of a box around everything, unless the scene is empty.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// The size of the scene's arrays, without the tree.
    pub bytes: u64,
    /// The acceleration structure.
    pub tree: TreeSummary,
    /// What the scene has that is not drawn.
    pub warnings: Vec<String>,
}

/// Figures about an acceleration structure, those of groups included.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TreeSummary {
    /// What kind it is.
    pub kind: &'static str,
    /// Inner nodes.
    pub nodes: u64,
    /// Leaves.
    pub leaves: u64,
    /// The most nodes on the way to a leaf.
    pub depth: u32,
    /// The expected cost, in node tests, of a random line through the top-level tree.
    pub sah_cost: f64,
    /// Its size.
    pub bytes: u64,
    /// The time it took to build.
    pub build_seconds: f64,
}
