//! The twin of `input::error`: a cause without a place.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(pub String);

impl InputError {
    pub fn within(self, _: &str, _: usize) -> Self {
        self
    }
    pub fn line(&self) -> usize {
        1
    }
    pub fn column(&self) -> usize {
        1
    }
    pub fn cause(&self) -> String {
        self.0.clone()
    }
}

impl std::fmt::Display for InputError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InputError {}
