//! Serves a corpus that is larger than memory, a chunk at a time.

use std::fmt;
use std::fs::{self, Metadata};
use std::hash::BuildHasher;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use foldhash::quality::FixedState;

use super::catalog::Catalog;
use super::intake::{Form, Intake, Sink, is_binary, read_head};
use super::runs::{RunStore, StoredRun};
use super::{FrameLabels, FrameOptions, Report, binary};
use crate::mlf::text::open;
use crate::mlf::text::syntax::BYTE_ORDER_MARK;
use crate::mlf::{Cause, Error};

/// The key, place and length of every utterance in some files, grouped into chunks that are
/// parsed on demand.
///
/// ```no_run
/// use logitkit::mlf::{ChunkIndex, FrameOptions, StateList};
///
/// let options = FrameOptions::with_states(StateList::open("states.list")?);
/// let index = ChunkIndex::build(["a.mlf", "b.mlf"], options, 64 << 20)?;
/// let (rank, workers) = (0, 4);
/// for chunk in index.share(rank, workers)? {
///     for utterance in chunk.load()?.iter() {
///         println!("{} frames", utterance.frame_count());
///     }
/// }
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
pub struct ChunkIndex {
    options: FrameOptions,
    catalog: Catalog,
    dimension: usize,
    report: Report,
    files: Vec<IndexedFile>,
    layout: Layout,
}

struct IndexedFile {
    path: PathBuf,
    stamp: Stamp,
    form: Form,
    /// Places are counted from here: after a byte-order mark or the binary header.
    origin: u64,
}

/// A file's length and time of last change.
#[derive(PartialEq)]
struct Stamp(u64, Option<SystemTime>);

impl From<Metadata> for Stamp {
    fn from(metadata: Metadata) -> Self {
        Self(metadata.len(), metadata.modified().ok())
    }
}

struct Layout {
    chunk_bytes: u64,
    /// The file that is being indexed.
    file: usize,
    chunks: Vec<Extent>,
    /// Where each utterance starts in its file.
    positions: Vec<u64>,
}

struct Extent {
    file: usize,
    bytes: Range<u64>,
    utterances: Range<usize>,
    /// Of the keys and runs. It catches a change that leaves the file's stamp as it was.
    checksum: u64,
}

fn checksum(so_far: u64, key: &[u8], runs: &[StoredRun]) -> u64 {
    FixedState::default().hash_one((so_far, key, runs))
}

impl Sink for Layout {
    fn utterance(&mut self, key: &[u8], runs: &[StoredRun], bytes: Range<u64>) {
        let index = self.positions.len();
        self.positions.push(bytes.start);
        match self.chunks.last_mut() {
            Some(chunk)
                if chunk.file == self.file && bytes.end - chunk.bytes.start <= self.chunk_bytes =>
            {
                (chunk.bytes.end, chunk.utterances.end) = (bytes.end, index + 1);
                chunk.checksum = checksum(chunk.checksum, key, runs);
            }
            _ => self.chunks.push(Extent {
                file: self.file,
                bytes,
                utterances: index..index + 1,
                checksum: checksum(0, key, runs),
            }),
        }
    }
}

impl ChunkIndex {
    /// Reads the files once, finding every fault that a whole load would, and keeps no labels.
    ///
    /// A chunk is whole utterances from one file, within `chunk_bytes` of it; a longer utterance
    /// is a chunk of its own. A pipe or a UTF-16 file is an error.
    pub fn build(
        paths: impl IntoIterator<Item: AsRef<Path>>,
        options: FrameOptions,
        chunk_bytes: u64,
    ) -> Result<Self, Error> {
        let mut intake = Intake::new(&options);
        let mut layout = Layout {
            chunk_bytes,
            file: 0,
            chunks: Vec::new(),
            positions: Vec::new(),
        };
        let mut files = Vec::new();
        for path in paths {
            layout.file = files.len();
            files.push(IndexedFile::index(path.as_ref(), &mut intake, &mut layout)?);
        }
        let (catalog, dimension, report) = intake.finish()?;
        Ok(Self {
            options,
            catalog,
            dimension,
            report,
            files,
            layout,
        })
    }

    /// The number of utterances, at least 1.
    #[expect(clippy::len_without_is_empty, reason = "indexing nothing is an error")]
    pub fn len(&self) -> usize {
        self.catalog.len()
    }

    /// The number of frames in all utterances.
    pub fn total_frames(&self) -> u64 {
        self.catalog.total_frames()
    }

    /// The number of classes, which is the same for every chunk.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// What was left out, and where the script file disagrees.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The chunks in file order.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = Chunk<'_>> + Clone {
        (0..self.layout.chunks.len()).map(|id| Chunk { index: self, id })
    }

    /// The chunk with this id.
    pub fn chunk(&self, id: usize) -> Option<Chunk<'_>> {
        (id < self.layout.chunks.len()).then_some(Chunk { index: self, id })
    }

    /// The chunks of worker `rank` of `workers`: those whose id leaves the remainder `rank`.
    pub fn share(
        &self,
        rank: usize,
        workers: usize,
    ) -> Result<impl ExactSizeIterator<Item = Chunk<'_>> + Clone, Error> {
        if rank >= workers {
            return Err(Cause::BadOption("a rank must be below the number of workers").into());
        }
        let ids = (rank..self.layout.chunks.len()).step_by(workers);
        Ok(ids.map(|id| Chunk { index: self, id }))
    }

    /// Where the utterance with this key is. No chunk is loaded.
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<Sequence<'_>> {
        let utterance = self.catalog.find(key.as_ref())?;
        let id = self
            .layout
            .chunks
            .partition_point(|chunk| chunk.utterances.end <= utterance);
        Some(Chunk { index: self, id }.sequence(utterance))
    }
}

impl IndexedFile {
    fn index(path: &Path, intake: &mut Intake<'_>, layout: &mut Layout) -> Result<Self, Error> {
        let failed = |error| Error::io(error, path);
        let refused = |what| Err(Error::from(Cause::NotIndexable(what)).in_file(path));
        // Asked before opening, which would wait for a named pipe's writer.
        let metadata = fs::metadata(path).map_err(failed)?;
        if !metadata.is_file() {
            return refused("a pipe, or anything else that is not a regular file");
        }
        let mut file = open(path)?;
        let head = read_head(&mut file, path)?;
        let origin = match head[..] {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                return refused("UTF-16: save the file as UTF-8");
            }
            _ if head.starts_with(BYTE_ORDER_MARK) => BYTE_ORDER_MARK.len(),
            _ if is_binary(&head) => binary::HEADER_BYTES,
            _ => 0,
        };
        Ok(Self {
            form: intake.read(&mut head.chain(file), path, layout)?,
            path: std::path::absolute(path).map_err(failed)?,
            stamp: metadata.into(),
            origin: origin as u64,
        })
    }
}

/// A run of whole utterances from one file of a [`ChunkIndex`].
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    index: &'a ChunkIndex,
    id: usize,
}

/// What a [`ChunkIndex`] knows of an utterance without loading it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sequence<'a> {
    /// Its key.
    pub key: &'a [u8],
    /// Its number of frames.
    pub frame_count: usize,
    /// The id of its chunk.
    pub chunk: usize,
    /// Its place among that chunk's utterances.
    pub index_in_chunk: usize,
}

impl<'a> Chunk<'a> {
    /// Its place among the index's chunks.
    pub fn id(&self) -> usize {
        self.id
    }

    /// Its number of utterances, at least 1.
    #[expect(clippy::len_without_is_empty, reason = "no chunk is empty")]
    pub fn len(&self) -> usize {
        self.extent().utterances.len()
    }

    /// Its number of frames.
    pub fn total_frames(&self) -> u64 {
        let Range { start, end } = self.extent().utterances;
        self.index.catalog.frames(end - 1).end - self.index.catalog.frames(start).start
    }

    /// Its utterances, in file order.
    pub fn sequences(&self) -> impl ExactSizeIterator<Item = Sequence<'a>> + Clone + use<'a> {
        let chunk = *self;
        self.extent()
            .utterances
            .clone()
            .map(move |utterance| chunk.sequence(utterance))
    }

    /// Reads and parses the chunk. It is an error if the file has changed since it was indexed.
    pub fn load(&self) -> Result<FrameLabels, Error> {
        let Extent {
            file,
            bytes,
            utterances,
            checksum,
        } = self.extent();
        let IndexedFile {
            path,
            stamp,
            form,
            origin,
        } = &self.index.files[*file];
        let failed = |error| Error::io(error, path);
        let changed = || Error::from(Cause::Changed).in_file(path);

        let mut file = open(path)?;
        if Stamp::from(file.metadata().map_err(failed)?) != *stamp {
            return Err(changed());
        }
        file.seek(SeekFrom::Start(origin + bytes.start))
            .map_err(failed)?;
        let mut intake = Intake::new(&self.index.options);
        let mut reload = Reload {
            first_byte: bytes.start,
            positions: &self.index.layout.positions[utterances.clone()],
            store: RunStore::default(),
            checksum: 0,
        };
        match intake.read_as(
            *form,
            &mut file.take(bytes.end - bytes.start),
            path,
            &mut reload,
        ) {
            Err(error) if matches!(error.cause(), Cause::Io(_)) => Err(error),
            Ok(_) if reload.checksum == *checksum => Ok(FrameLabels {
                catalog: intake.catalog,
                store: reload.store,
                dimension: self.index.dimension,
                report: Report::default(),
            }),
            _ => Err(changed()),
        }
    }

    fn extent(&self) -> &'a Extent {
        &self.index.layout.chunks[self.id]
    }

    fn sequence(&self, utterance: usize) -> Sequence<'a> {
        Sequence {
            key: self.index.catalog.key(utterance),
            frame_count: self.index.catalog.frame_count(utterance) as usize,
            chunk: self.id,
            index_in_chunk: utterance - self.extent().utterances.start,
        }
    }
}

/// Takes the utterances that the index lists, and none of those it left out between them.
struct Reload<'a> {
    first_byte: u64,
    positions: &'a [u64],
    store: RunStore,
    checksum: u64,
}

impl Sink for Reload<'_> {
    fn wants(&self, position: u64) -> bool {
        self.positions.get(self.store.len()) == Some(&(self.first_byte + position))
    }

    fn utterance(&mut self, key: &[u8], runs: &[StoredRun], bytes: Range<u64>) {
        self.checksum = checksum(self.checksum, key, runs);
        self.store.utterance(key, runs, bytes);
    }
}

impl fmt::Debug for ChunkIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.chunks()).finish()
    }
}

impl fmt::Debug for Chunk<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunk")
            .field("id", &self.id)
            .field("len", &self.len())
            .field("total_frames", &self.total_frames())
            .finish()
    }
}
