//! What can go wrong between a scene and its picture.

/// Why a scene cannot be rendered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The description is not valid.
    #[error("{0}")]
    Scene(String),
    /// One of a batch of rays or directions is not valid.
    #[error("{what} {index} {cause}")]
    Query {
        /// What the batch is of.
        what: &'static str,
        /// Which of them it is, counted from 0.
        index: usize,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// The scene has more of something than the renderer can index.
    #[error("the scene has {count} {what}; the limit is {limit}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How many the scene has.
        count: usize,
        /// How many it may have.
        limit: usize,
    },
    /// The threads could not be started.
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// The machine has too little memory.
    #[error("cannot get {} MiB of memory: {cause}", bytes.div_ceil(1 << 20))]
    Memory {
        /// How much was asked for.
        bytes: usize,
        /// The system's answer.
        cause: std::io::Error,
    },
    /// What is asked of the render makes no sense.
    #[error("{0}")]
    Goal(String),
    /// A film does not belong to this render, or with the other shards.
    #[error("{0}")]
    Mismatch(String),
    /// The GPU is missing, too small, or failed.
    #[error("{0}")]
    Gpu(String),
}

impl Error {
    pub(crate) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit { Err(Self::TooLarge { what, count, limit }) } else { Ok(()) }
    }
}
