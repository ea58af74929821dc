//! The ways a command ends badly, and their exit statuses.

use crate::command::{console, interrupt};

/// Why a command did not finish.
#[derive(Debug)]
pub enum Failure {
    /// The input is bad, or something went wrong. Each message is one error.
    Errors(Vec<String>),
    /// The command line is wrong, whatever the files hold.
    Usage(String),
    /// A signal stopped it.
    Interrupted,
}

impl Failure {
    pub fn error(message: String) -> Self {
        Self::Errors(vec![message])
    }

    /// The errors of two things that were both tried. They count for more than an interruption.
    pub fn both(first: Result<(), Self>, second: Result<(), Self>) -> Result<(), Self> {
        match (first, second) {
            (Err(Self::Errors(first)), Err(Self::Errors(second))) => Err(Self::Errors([first, second].concat())),
            (Err(Self::Interrupted), Err(second)) => Err(second),
            (first, second) => first.and(second),
        }
    }

    /// Prints it, and gives the exit status.
    pub fn report(self) -> u8 {
        let (messages, status) = match self {
            Self::Errors(messages) => (messages, 1),
            Self::Usage(message) => (vec![message], 2),
            Self::Interrupted => (Vec::new(), interrupt::STATUS),
        };
        messages.iter().for_each(|message| console::error(message));
        status
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::error(error.to_string())
    }
}
