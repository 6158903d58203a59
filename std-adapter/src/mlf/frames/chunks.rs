//! Serves a corpus that is larger than memory, a chunk at a time.

use std::fmt;
use std::fs::{self, File, Metadata};
use std::hash::BuildHasher;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::time::SystemTime;

use foldhash::quality::FixedState;

use super::catalog::Catalog;
use super::intake::{Intake, Sink};
use super::labels::FrameLabels;
use super::options::FrameOptions;
use super::runs::{RunStore, StoredRun};
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::formats::binary;
use crate::mlf::input::{Input, Name};
use crate::mlf::options::{Format, TimeUnit};
use crate::mlf::text::lines::ByteOrderMark;
use crate::mlf::text::scan::BYTE_ORDER_MARK;
use crate::mlf::walk::report::Report;
use crate::mlf::walk::visitor::Context;
use crate::mlf::walk::walker::Walk;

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
    name: Name,
    stamp: Stamp,
    format: Option<Format>,
    /// Places are counted from after it.
    has_byte_order_mark: bool,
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
    unit: Option<TimeUnit>,
    /// Of the keys and runs. It catches a change that leaves the file's stamp as it was.
    checksum: u64,
}

fn checksum(so_far: u64, key: &[u8], runs: &[StoredRun]) -> u64 {
    FixedState::default().hash_one((so_far, key, runs))
}

impl Sink for Layout {
    fn utterance(&mut self, entry: Context<'_>, runs: &[StoredRun]) {
        let (key, bytes, unit) = (
            entry.key,
            entry.head.bytes.clone(),
            entry.clock.unit.known(),
        );
        let index = self.positions.len();
        self.positions.push(bytes.start);
        match self.chunks.last_mut() {
            Some(chunk)
                if (chunk.file, chunk.unit) == (self.file, unit)
                    && bytes.end - chunk.bytes.start <= self.chunk_bytes =>
            {
                (chunk.bytes.end, chunk.utterances.end) = (bytes.end, index + 1);
                chunk.checksum = checksum(chunk.checksum, key, runs);
            }
            _ => self.chunks.push(Extent {
                file: self.file,
                bytes,
                utterances: index..index + 1,
                unit,
                checksum: checksum(0, key, runs),
            }),
        }
    }
}

impl ChunkIndex {
    /// Reads the files or folders once, finding every fault that a whole load would, and keeps no labels.
    ///
    /// A chunk is whole utterances from one file, within `chunk_bytes` of it; a longer utterance
    /// is a chunk of its own. A pipe, a gzip file or a UTF-16 file is an error.
    pub fn build(
        paths: impl IntoIterator<Item: AsRef<Path>>,
        options: FrameOptions,
        chunk_bytes: u64,
    ) -> Result<Self, Error> {
        options.validate()?;
        let layout = Layout {
            chunk_bytes,
            file: 0,
            chunks: Vec::new(),
            positions: Vec::new(),
        };
        let (mut walk, mut intake) = (
            Walk::new(options.selection()),
            Intake::new(&options, layout),
        );
        let mut files = Vec::new();
        for name in Name::all(paths) {
            intake.sink.file = files.len();
            files.push(IndexedFile::index(name?, &mut walk, &mut intake)?);
        }
        let (mut report, dimension) = (walk.finish(false)?, intake.dimension());
        report.dropped = intake.dropped;
        let (catalog, layout) = (intake.catalog, intake.sink);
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
    fn index(
        mut name: Name,
        walk: &mut Walk<'_>,
        intake: &mut Intake<'_, Layout>,
    ) -> Result<Self, Error> {
        let path = &name.path.clone();
        let failed = |error| Error::io(error, path);
        let refused = |what| Err(Error::from(Cause::NotIndexable(what)).in_file(path));
        // Asked before opening, which would wait for a named pipe's writer.
        let metadata = fs::metadata(path).map_err(failed)?;
        if !metadata.is_file() {
            return refused("a pipe, or anything else that is not a regular file");
        }
        let mut input = name.clone().open()?;
        let mut reader = walk.reader(input.as_dyn());
        let mark = reader.source.lines.byte_order_mark;
        match (reader.is_meant()?, mark) {
            (true, _) if name.is_gzip => return refused("a gzip file: unzip it"),
            (true, Some(ByteOrderMark::Utf16)) => return refused("UTF-16: save the file as UTF-8"),
            _ => walk.walk(&mut reader, intake)?,
        }
        name.path = std::path::absolute(path).map_err(failed)?;
        // A chunk need not show by itself that it holds labels.
        name.is_from_folder &= !name.is_doubtful();
        Ok(Self {
            name,
            stamp: metadata.into(),
            format: reader.format(),
            has_byte_order_mark: mark.is_some(),
        })
    }

    /// The file's own first bytes and then `bytes` of it, with the place that those then have.
    fn part(&self, bytes: &Range<u64>) -> Result<(impl Read + use<>, u64), Error> {
        let failed = |error| Error::io(error, &self.name.path);
        let mut file = File::open(&self.name.path).map_err(failed)?;
        if Stamp::from(file.metadata().map_err(failed)?) != self.stamp {
            return Err(Error::from(Cause::Changed).in_file(&self.name.path));
        }
        let mark = BYTE_ORDER_MARK.len() * usize::from(self.has_byte_order_mark);
        let header = binary::HEADER_BYTES * usize::from(self.format == Some(Format::CntkBinary));
        let mut first = vec![0; mark + header];
        file.read_exact(&mut first).map_err(failed)?;
        file.seek(SeekFrom::Start(mark as u64 + bytes.start))
            .map_err(failed)?;
        let part = std::io::Cursor::new(first).chain(file.take(bytes.end - bytes.start));
        Ok((part, header as u64))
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
        let (extent, index) = (self.extent(), self.index);
        let file = &index.files[extent.file];
        let (mut part, start) = file.part(&extent.bytes)?;
        let mut selection = index.options.selection();
        (selection.read.format, selection.read.time_unit) = (file.format, extent.unit);
        let reload = Reload {
            index,
            utterances: extent.utterances.clone(),
            shift: extent.bytes.start - start,
            store: RunStore::default(),
            checksum: 0,
        };
        let mut intake = Intake::new(&index.options, reload);
        let input = Input::named(&mut part as &mut dyn Read, file.name.clone());
        match Walk::new(selection).read(input, &mut intake) {
            Err(error) if matches!(error.cause(), Cause::Io(_)) => Err(error),
            Ok(()) if intake.sink.checksum == extent.checksum => {
                let (store, report) = (intake.sink.store, Report::default());
                Ok(FrameLabels::new(
                    intake.catalog,
                    store,
                    index.dimension,
                    report,
                ))
            }
            _ => Err(Error::from(Cause::Changed).in_file(&file.name.path)),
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
    index: &'a ChunkIndex,
    /// Those still to come.
    utterances: Range<usize>,
    /// From a place in what is read to that in the file.
    shift: u64,
    store: RunStore,
    checksum: u64,
}

impl Sink for Reload<'_> {
    fn wants(&self, entry: Context<'_>) -> bool {
        let next = self.utterances.start;
        // The channels of a recording share their place.
        !self.utterances.is_empty()
            && self.index.layout.positions[next] == self.shift + entry.head.bytes.start
            && self.index.catalog.key(next) == entry.key
    }

    fn utterance(&mut self, entry: Context<'_>, runs: &[StoredRun]) {
        self.checksum = checksum(self.checksum, entry.key, runs);
        self.utterances.start += 1;
        self.store.push(runs);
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
