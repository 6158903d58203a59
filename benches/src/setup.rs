//! Which back end is timed, and which peers go with it.

use std::{env, fmt};

use logitkit::Backend;
use logitkit_rten_softmax::InstructionSet;

use crate::peers::Xnnpack;

/// A back end, and what holds its peers to the same instructions.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub(crate) backend: Backend,
    pub(crate) instructions: InstructionSet,
    pub(crate) xnnpack: Option<Xnnpack>,
}

impl Setup {
    /// Loads XNNPACK's kernels from the shared library that `XNNPACK_LIB` names, if it is set.
    pub fn new(backend: Backend) -> Result<Self, String> {
        let instructions = match backend.name() {
            "avx512" => InstructionSet::Avx512,
            "avx2" => InstructionSet::Avx2,
            "portable" => InstructionSet::Portable,
            other => return Err(format!("no peers are known for the {other} back end")),
        };
        let xnnpack = env::var_os("XNNPACK_LIB").map(|path| {
            Xnnpack::load(&path, instructions)
                .map_err(|reason| format!("cannot use XNNPACK_LIB={}: {reason}", path.display()))
        });
        Ok(Self {
            backend,
            instructions,
            xnnpack: xnnpack.transpose()?,
        })
    }

    /// Whether the strongest peer for softmax takes part.
    pub fn times_xnnpack(self) -> bool {
        self.xnnpack.is_some()
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Back end: {}.", self.backend.name())?;
        if !self.times_xnnpack() {
            f.write_str(" XNNPACK is not timed, since XNNPACK_LIB is not set.")?;
        }
        Ok(())
    }
}
