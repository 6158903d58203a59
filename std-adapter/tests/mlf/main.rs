//! Label files, through the public interface.

mod real;
mod support;
