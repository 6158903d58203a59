//! Every buffer against pages that allow no access, so that a stray read or write kills the test.
//!
//! Sanitizers can miss the masked loads and stores of the vector back ends. The CPU cannot. Run with
//! `--test-threads 1` to see which test died.

#![expect(unsafe_code, reason = "it maps its own memory")]

use logitkit_core::half::{bf16, f16};
use logitkit_core::rand_core::SeedableRng;
use logitkit_core::{
    AliasTable, Backend, DistinctTable, Rows, SamplingOptions, Score, Weight, distinct_storage_len,
    logit_scratch_len,
};
use rand_xoshiro::Xoshiro256PlusPlus;
use region::{Allocation, ProtectGuard, Protection};

use crate::inputs::{from_fn, sprinkled, uniform, words};
use crate::layouts::{Layout, Storage};
use crate::options::{labels, stored};
use crate::oracle::Precision;

crate::for_both_floats!(one_row, long_rows, matrices, top_k, options, pairs);

/// More than any buffer here needs, and a whole number of pages of any size.
const ROOM: usize = 1 << 26;

#[derive(Clone, Copy)]
enum Edge {
    Start,
    End,
}

/// Memory with as much again forbidden on either side.
struct Fenced {
    pages: Allocation,
    edge: Edge,
}

impl Fenced {
    fn new(edge: Edge) -> Self {
        let pages = region::alloc(3 * ROOM, Protection::NONE).unwrap();
        let middle = pages.as_ptr::<u8>().wrapping_add(ROOM);
        // SAFETY: these pages are ours, and nothing points into them yet.
        unsafe { region::protect(middle, ROOM, Protection::READ_WRITE) }.unwrap();
        Self { pages, edge }
    }

    /// A copy of `values` that touches the edge.
    fn hold<T: Copy>(&mut self, values: &[T]) -> &mut [T] {
        let spare = ROOM.checked_sub(size_of_val(values)).unwrap();
        let offset = match self.edge {
            Edge::Start => ROOM,
            Edge::End => ROOM + spare,
        };
        // SAFETY: the copy lies in the middle pages, a whole number of `T` from a page's edge, and
        // the borrow of `self` keeps it unique.
        unsafe {
            let start = self.pages.as_mut_ptr::<T>().byte_add(offset);
            start.copy_from_nonoverlapping(values.as_ptr(), values.len());
            std::slice::from_raw_parts_mut(start, values.len())
        }
    }

    /// Like `hold`, and each whole page between two rows is forbidden while the guards last.
    fn hold_rows<T: Copy>(
        &mut self,
        values: &[T],
        layout: Layout,
    ) -> (&mut [T], Vec<ProtectGuard>) {
        let (held, page) = (self.hold(values), region::page::size());
        let forbid = |row: &[T]| {
            let gap = row[layout.width()..].as_ptr_range();
            let start = gap.start.map_addr(|start| start.next_multiple_of(page));
            let len = gap.end.addr().saturating_sub(start.addr()) / page * page;
            (len > 0).then(|| {
                // SAFETY: the pages are ours, and only a fault in a kernel would touch them.
                unsafe { region::protect_with_handle(start, len, Protection::NONE) }.unwrap()
            })
        };
        let guards = held
            .chunks(layout.width() + layout.gap)
            .filter_map(forbid)
            .collect();
        (held, guards)
    }
}

/// Runs `test` with room for several buffers: at their starts, at their ends, and mixed, since a
/// kernel may align its pass to one buffer only.
fn at_each_edge<const N: usize>(mut test: impl FnMut(&mut [Fenced; N])) {
    use Edge::{End, Start};
    for (first, others) in [(Start, Start), (End, End), (Start, End), (End, Start)] {
        test(&mut std::array::from_fn(|room| {
            Fenced::new(if room == 0 { first } else { others })
        }));
    }
}

fn on_each_back_end<const N: usize>(mut test: impl FnMut(Backend, &mut [Fenced; N])) {
    at_each_edge(|rooms| Backend::available().for_each(|backend| test(backend, rooms)));
}

/// Every tail of an unrolled loop of the widest vectors, then either side of the blocks of long rows.
fn lengths() -> impl Iterator<Item = usize> {
    let blocks = [512, 544, 1024, 2048, 4096, 8192];
    (0..=272).chain(
        blocks
            .into_iter()
            .flat_map(|block| [block - 1, block, block + 1]),
    )
}

/// The length and width of matrices with no, one and two groups of rows, whole or not.
fn shapes() -> impl Iterator<Item = (usize, usize)> {
    let narrow = (1..=18).flat_map(|width| {
        (0..=33)
            .chain([129, 257])
            .map(move |rows| (rows * width, width))
    });
    let widths = (19..=66).chain([127, 128, 129, 255, 256, 257, 511, 512, 513]);
    narrow.chain(widths.flat_map(|width| [1, 3, 16, 17, 65].map(|rows| (rows * width, width))))
}

/// Ordinary scores, and those that take the kernels' other paths.
fn rows_of<T: Precision>(len: usize) -> [Vec<T>; 4] {
    let rises_late = from_fn(len, |index| if index == len * 3 / 4 { 200.0 } else { 0.0 });
    let ends_in_infinity = from_fn(len, |index| 1.0 / (len - 1 - index) as f64);
    [
        uniform(len, 8.0),
        sprinkled(len, 20),
        ends_in_infinity,
        rises_late,
    ]
}

#[test]
fn the_byte_past_each_edge_is_forbidden() {
    let protection = |byte: *const u8| region::query(byte).unwrap().protection();
    for (edge, inside, outside) in [(Edge::Start, 0, -1), (Edge::End, 2, 3)] {
        let mut room = Fenced::new(edge);
        let start = room.hold(&[0_u8; 3]).as_ptr();
        assert_eq!(
            protection(start.wrapping_offset(inside)),
            Protection::READ_WRITE
        );
        assert_eq!(protection(start.wrapping_offset(outside)), Protection::NONE);
    }
}

fn one_row<T: Precision>() {
    on_each_back_end(|backend, rooms| single_rows::<T>(backend, rooms, lengths()));
}

/// Past 16 MiB, softmax keeps no terms.
fn long_rows<T: Precision>() {
    let uncached = (16 << 20) / size_of::<T>() + 3;
    for edge in [Edge::Start, Edge::End] {
        let rooms = &mut [edge; 3].map(Fenced::new);
        for backend in Backend::available() {
            single_rows::<T>(backend, rooms, [40_001, uncached].into_iter());
        }
    }
}

fn single_rows<T: Precision>(
    backend: Backend,
    [a, b, _]: &mut [Fenced; 3],
    lengths: impl Iterator<Item = usize>,
) {
    for row in lengths.flat_map(rows_of::<T>) {
        let scores = &*a.hold(&row);
        backend.logsumexp(scores);
        backend.running_logsumexp(scores);
        for t in [1.0, 0.7].map(T::of) {
            backend.softmax_with_temperature(b.hold(&row), t).unwrap();
            backend
                .log_softmax_with_temperature(b.hold(&row), t)
                .unwrap();
            let output = b.hold(&row);
            backend
                .softmax_into_with_temperature(scores, t, output)
                .unwrap();
            backend
                .log_softmax_into_with_temperature(scores, t, output)
                .unwrap();
        }
    }
}

fn matrices<T: Precision>() {
    on_each_back_end(|backend, [a, b, _]| {
        for (len, width) in shapes() {
            for matrix in rows_of::<T>(len) {
                let scores = &*a.hold(&matrix);
                backend.rows_softmax(b.hold(&matrix), width).unwrap();
                backend.rows_log_softmax(b.hold(&matrix), width).unwrap();
                let output = b.hold(&matrix);
                backend.rows_softmax_into(scores, width, output).unwrap();
                backend
                    .rows_log_softmax_into(scores, width, output)
                    .unwrap();
                let sums = b.hold(&matrix[..len / width]);
                backend.rows_logsumexp(scores, width, sums).unwrap();
            }
        }
    });
}

fn top_k<T: Precision>() {
    on_each_back_end(|backend, [a, b, _]| {
        for row in lengths().flat_map(rows_of::<T>) {
            for k in [0, 1, 5, 40, 300] {
                let count = backend.top_k(a.hold(&row), b.hold(&vec![0; k]));
                assert_eq!(count, k.min(row.len()));
            }
        }
    });
}

/// Rows that all start at a page's edge if the first does, and likewise end at one.
fn pages_apart([rows, width]: [usize; 2]) -> Layout {
    let page = region::page::size();
    Layout {
        gap: width.next_multiple_of(page) + page - width,
        ..Layout::of([rows, width, 1])
    }
}

/// Each option alone and some together, on rows that are staged many at once, singly and in parts.
fn layouts() -> Vec<Layout> {
    let mut layouts = Vec::new();
    for width in (1..=18).chain([31, 33, 63, 65, 129, 513, 1025, 4099]) {
        let rows = if width < 200 { 18 } else { 3 };
        let (plain, queries) = (Layout::of([rows, width, 1]), if width < 3 { 1 } else { 3 });
        for layout in [plain, Layout { gap: 1, ..plain }, pages_apart([3, width])] {
            let options = [
                (0, 1),
                (1, 1),
                (layout.rows(), 1),
                (0, queries),
                (3, queries),
            ];
            layouts.extend(options.map(|(bias_rows, queries)| Layout {
                bias_rows,
                queries,
                ..layout
            }));
        }
        layouts.extend([1, 16, 35].map(|rows| Layout::of([rows, width, 1])));
        layouts.push(Layout {
            queries: width.min(65),
            ..Layout::of([width.min(65), width, 1])
        });
    }
    let small = [1, 2, 3, 4, 5, 8, 17]
        .into_iter()
        .flat_map(|width| [2, 3, 4, 5, 8, 15, 16, 17, 49].map(|inner| [3, width, inner]));
    for dims in small.chain([[301, 7, 2], [1, 3, 1501], [1, 301, 19], [1, 4099, 3]]) {
        layouts.extend([0, 1, dims[2]].map(|bias_rows| Layout {
            bias_rows,
            ..Layout::of(dims)
        }));
    }
    layouts
}

#[test]
fn the_byte_past_each_row_is_forbidden() {
    let layout = pages_apart([3, 5]);
    for (edge, bytes) in [(Edge::Start, [0, -1]), (Edge::End, [4, 5])] {
        let mut room = Fenced::new(edge);
        let (held, _guards) = room.hold_rows(&vec![0_u8; layout.len()], layout);
        for row in held.chunks(layout.width() + layout.gap) {
            let found = bytes.map(|byte| {
                region::query(row.as_ptr().wrapping_offset(byte))
                    .unwrap()
                    .protection()
            });
            assert_eq!(found, [Protection::READ_WRITE, Protection::NONE]);
        }
    }
}

fn options<T: Storage>() {
    at_each_edge(|[a, b, c, d, e]| {
        for layout in layouts() {
            let (len, width) = (layout.len(), layout.width());
            let bias = &*c.hold(&stored::<T>(uniform(layout.bias_rows * width, 3.0)));
            let labels = &*d.hold(&labels(layout));
            for values in [uniform(len, 8.0), sprinkled(len, 20)].map(stored::<T>) {
                let (scores, _gaps) = a.hold_rows(&values, layout);
                for backend in Backend::available() {
                    let rows = layout.describe(bias, backend);
                    picks(rows, layout, scores, labels, e);
                    let sums = e.hold(&vec![T::Sum::default(); layout.rows()]);
                    rows.logsumexp(scores, sums).unwrap();
                    rows.cross_entropy(scores, labels, sums).unwrap();
                    {
                        let (wide, _gaps) = b.hold_rows(&vec![T::Sum::default(); len], layout);
                        rows.softmax_into(scores, wide).unwrap();
                        rows.log_softmax_into(scores, wide).unwrap();
                        rows.cross_entropy_with_gradient(scores, labels, sums, wide)
                            .unwrap();
                    }
                    let (output, _gaps) = b.hold_rows(&values, layout);
                    rows.log_softmax(output).unwrap();
                    rows.softmax(output).unwrap();
                    rows.softmax_into::<T, T>(scores, output).unwrap();
                    rows.log_softmax_into::<T, T>(scores, output).unwrap();
                    rows.cross_entropy_with_gradient::<T, T>(scores, labels, sums, output)
                        .unwrap();
                }
            }
        }
    });
}

#[test]
fn options_on_half_floats() {
    options::<f16>();
    options::<bf16>();
}

fn picks<T: Score>(rows: Rows, layout: Layout, scores: &[T], labels: &[u32], room: &mut Fenced) {
    let indices = room.hold(&vec![0; layout.rows()]);
    rows.argmax(scores, indices).unwrap();
    rows.argmin(scores, indices).unwrap();
    rows.rank_of(scores, labels, indices).unwrap();
    for k in [2, 5, 40].map(|k| layout.width().min(k)) {
        rows.top_k(scores, k, room.hold(&vec![0; k * layout.rows()]))
            .unwrap();
    }
}

fn integer_picks<T: Score>(score: fn(u64) -> T) {
    at_each_edge(|[a, b, c]| {
        for layout in layouts().into_iter().filter(|layout| layout.bias_rows == 0) {
            let values: Vec<T> = words(1).take(layout.len()).map(score).collect();
            let ((scores, _gaps), labels) = (a.hold_rows(&values, layout), b.hold(&labels(layout)));
            for backend in Backend::available() {
                picks(
                    layout.describe::<f32>(&[], backend),
                    layout,
                    scores,
                    labels,
                    c,
                );
            }
        }
    });
}

#[test]
fn options_on_integers() {
    integer_picks(|word| word as i8);
    integer_picks(|word| word as u8);
    integer_picks(|word| word as i16);
    integer_picks(|word| word as i32);
}

fn pairs<T: Precision>() {
    on_each_back_end(|backend, [a, b, c]| {
        for row in lengths().flat_map(rows_of::<T>) {
            backend
                .logaddexp_into(a.hold(&row), b.hold(&row), c.hold(&row))
                .unwrap();
        }
    });
}

/// The extreme goes last, where the search for it ends at the edge.
fn extremes<T: Score>(usual: T, extremes: [T; 2]) {
    on_each_back_end(|backend, [a, b, _]| {
        for (len, width) in lengths().map(|len| (len, len.max(1))).chain(shapes()) {
            let scores = a.hold(&vec![usual; len]);
            for (extreme, find) in extremes.into_iter().zip([Backend::argmin, Backend::argmax]) {
                scores[len.saturating_sub(1)..].fill(extreme);
                assert_eq!(find(backend, scores), len.checked_sub(1));
            }
            let indices = b.hold(&vec![0; len / width]);
            backend.rows_argmax(scores, width, indices).unwrap();
        }
    });
}

#[test]
fn argmax_and_argmin() {
    extremes(1_f32, [0.0, 2.0]);
    extremes(1_f32, [f32::NAN; 2]);
    extremes(1_f64, [0.0, 2.0]);
    extremes(1_f64, [f64::NAN; 2]);
    extremes(1_i8, [0, 2]);
    extremes(1_u8, [0, 2]);
    extremes(1_i16, [0, 2]);
    extremes(1_i32, [0, 2]);
}

#[test]
fn quantized_softmax() {
    on_each_back_end(|backend, [a, b, _]| {
        for (len, width) in lengths().map(|len| (len, len.max(1))).chain(shapes()) {
            let matrix: Vec<_> = words(len).take(len).map(|word| word as i8).collect();
            let scores = &*a.hold(&matrix);
            backend.quantized_softmax(b.hold(&matrix), 0.1).unwrap();
            backend
                .quantized_rows_softmax(b.hold(&matrix), width, 0.1)
                .unwrap();
            let output = b.hold(&matrix);
            backend.quantized_softmax_into(scores, 0.1, output).unwrap();
            backend
                .quantized_rows_softmax_into(scores, width, 0.1, output)
                .unwrap();
        }
    });
}

#[test]
fn draws_from_logits() {
    let filters = [
        (0.0, 0, 1.0, 0.0),
        (1.0, 0, 1.0, 0.0),
        (0.7, 40, 0.9, 0.0),
        (1.0, 0, 0.999, 0.0),
        (1.0, 0, 1.0, 1e-9),
    ];
    on_each_back_end(|backend, [a, b, c]| {
        // Where all tie, all are candidates and fill the scratch.
        for row in lengths()
            .skip(1)
            .flat_map(|len| [uniform(len, 8.0), vec![1.0; len]])
        {
            let logits = &*a.hold(&row);
            let (scratch, out) = (
                b.hold(&vec![0.0; logit_scratch_len(row.len())]),
                c.hold(&row),
            );
            for (temperature, top_k, top_p, min_p) in filters {
                let options = SamplingOptions {
                    temperature,
                    top_k,
                    top_p,
                    min_p,
                    ..Default::default()
                };
                backend
                    .surviving_probabilities(logits, options, scratch, out)
                    .unwrap();
                for word in [0, u64::MAX] {
                    let index = backend.pick_logits(logits, options, scratch, word).unwrap();
                    assert!(out[index] > 0.0);
                }
            }
        }
    });
}

/// Tables have no method per back end: they take the widest.
fn tables<W: Weight + From<u8>>() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    at_each_edge(|[a, b, c]| {
        for len in lengths().skip(1) {
            let weights: Vec<_> = words(len)
                .take(len)
                .map(|word| W::from(word as u8 | 1))
                .collect();
            let weights = &*a.hold(&weights);

            let storage = b.hold(&vec![0.0; distinct_storage_len(len)]);
            let mut distinct = DistinctTable::new(weights, storage).unwrap();
            distinct.fill(&mut rng, c.hold(&vec![0; len])).unwrap();

            let mut table = AliasTable::new(weights, b.hold(&vec![0; len])).unwrap();
            table.fill(&mut rng, c.hold(&vec![0; len]));
            table.probabilities_into(c.hold(&vec![0.0; len])).unwrap();
            table
                .rebuild_from_logits(a.hold(&uniform(len, 8.0)))
                .unwrap();
            assert!(table.pick(0) < len && table.pick(u64::MAX) < len);
        }
    });
}

#[test]
fn alias_and_distinct_tables() {
    tables::<f32>();
    tables::<f64>();
    tables::<u32>();
    tables::<u64>();
}
