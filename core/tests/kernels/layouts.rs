//! Calls with options, and the plain rows that each stands for.
//!
//! The fuzz targets include this file too.

use std::cmp::Ordering;

use logitkit_core::{Backend, Logit, ResultOf, Rows};

use crate::inputs::bits;
use crate::oracle::{Oracle, Precision, first_best, ranking};

/// A type that scores are stored in.
pub trait Storage: Logit<Sum: Precision + ResultOf<Self>> {
    fn nearest(value: f64) -> Self;
}

impl Storage for f32 {
    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Storage for f64 {
    fn nearest(value: f64) -> Self {
        value
    }
}

impl Storage for logitkit_core::half::f16 {
    fn nearest(value: f64) -> Self {
        Self::from_f32(value as f32)
    }
}

impl Storage for logitkit_core::half::bf16 {
    fn nearest(value: f64) -> Self {
        Self::from_f32(value as f32)
    }
}

/// The middle axis of an array, with options.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub dims: [usize; 3],
    /// What lies between rows.
    pub gap: usize,
    pub queries: usize,
    /// How many rows the bias has, if any.
    pub bias_rows: usize,
    /// A power of two if there is a bias, so that every back end gets the same sums.
    pub temperature: f64,
}

impl Layout {
    pub fn of(dims: [usize; 3]) -> Self {
        Self {
            dims,
            gap: 0,
            queries: 1,
            bias_rows: 0,
            temperature: 1.0,
        }
    }

    pub fn rows(self) -> usize {
        self.dims[0] * self.dims[2]
    }

    pub fn width(self) -> usize {
        self.dims[1]
    }

    /// With no gap after the last row.
    pub fn len(self) -> usize {
        (self.rows() * (self.width() + self.gap)).saturating_sub(self.gap)
    }

    pub fn describe<T: Logit>(self, bias: &[T], backend: Backend) -> Rows<'_> {
        let mut rows = Rows::along(&self.dims, 1)
            .temperature(self.temperature)
            .backend(backend);
        if self.gap > 0 {
            rows = rows.stride(self.width() + self.gap);
        }
        if self.queries > 1 {
            rows = rows.causal(self.queries);
        }
        if self.bias_rows > 0 {
            rows = rows.bias(bias);
        }
        rows
    }

    fn places(self, row: usize, gap: usize) -> impl Iterator<Item = usize> {
        let [_, width, inner] = self.dims;
        (0..width).map(move |column| (row / inner * (width + gap) + column) * inner + row % inner)
    }

    fn row<T: Copy>(self, values: &[T], row: usize) -> Vec<T> {
        self.places(row, self.gap)
            .map(|place| values[place])
            .collect()
    }

    fn seen(self, row: usize) -> usize {
        self.width() - self.queries + row % self.queries + 1
    }

    /// With its bias, and -inf for what it does not see.
    fn plain_row<T: Storage>(self, scores: &[T], bias: &[T], row: usize) -> Vec<T::Sum> {
        let bias: Vec<T> = match self.bias_rows {
            0 => Vec::new(),
            1 => bias.to_vec(),
            period => self
                .places(row % period, 0)
                .map(|place| bias[place])
                .collect(),
        };
        let plain = |(column, score): (usize, T)| match bias.get(column) {
            _ if column >= self.seen(row) => f64::NEG_INFINITY,
            Some(&bias) => score.into() + bias.into() * self.temperature,
            None => score.into(),
        };
        self.row(scores, row)
            .into_iter()
            .enumerate()
            .map(plain)
            .map(Precision::of)
            .collect()
    }

    /// Holds every call to the oracle, on every back end.
    pub fn check<T: Storage>(self, scores: &[T], bias: &[T], labels: &[u32]) {
        let plain: Vec<_> = (0..self.rows())
            .map(|row| self.plain_row(scores, bias, row))
            .collect();
        let t = T::Sum::of(self.temperature);
        let oracles: Vec<_> = plain.iter().map(|row| Oracle::new(row, t)).collect();
        let orders: Vec<_> = plain.iter().map(|row| ranking(row)).collect();
        for backend in Backend::available() {
            let (rows, context) = (
                self.describe(bias, backend),
                &format!("{self:?} on {backend:?}"),
            );
            self.check_probabilities(rows, scores, &plain, context);
            self.check_losses(rows, scores, labels, &oracles, context);
            self.check_picks(rows, scores, labels, &plain, &orders);
        }
    }

    /// Runs a call that writes a result for each score, in the wide type and in the stored one, and
    /// returns the first. The second must be that rounded once, and neither may touch a gap.
    fn results<T: Storage>(
        self,
        wide: impl Fn(&mut [T::Sum]),
        narrow: impl Fn(&mut [T]),
    ) -> Vec<T::Sum> {
        let (mut results, mut rounded) = (
            vec![T::Sum::of(7.0); self.len()],
            vec![T::nearest(7.0); self.len()],
        );
        wide(&mut results);
        narrow(&mut rounded);
        let right: Vec<f64> = results
            .iter()
            .map(|result| T::nearest(result.wide()).into())
            .collect();
        let rounded: Vec<f64> = rounded.into_iter().map(Into::into).collect();
        assert!(bits(&rounded) == bits(&right), "{self:?}");
        let mut gaps = results
            .chunks(self.width() + self.gap)
            .flat_map(|row| &row[self.width()..]);
        assert!(gaps.all(|slot| slot.wide() == 7.0), "{self:?}");
        results
    }

    fn check_probabilities<T: Storage>(
        self,
        rows: Rows,
        scores: &[T],
        plain: &[Vec<T::Sum>],
        context: &str,
    ) {
        let in_place = |slots: &mut [T], call: &dyn Fn(&mut [T])| {
            let places = (0..self.rows()).flat_map(|row| self.places(row, self.gap));
            places.for_each(|place| slots[place] = scores[place]);
            call(slots);
        };
        let shares = self.results::<T>(
            |slots| rows.softmax_into(scores, slots).unwrap(),
            |slots| in_place(slots, &|scores| rows.softmax(scores).unwrap()),
        );
        let logs = self.results::<T>(
            |slots| rows.log_softmax_into(scores, slots).unwrap(),
            |slots| in_place(slots, &|scores| rows.log_softmax(scores).unwrap()),
        );
        let mut sums = vec![T::Sum::default(); self.rows()];
        rows.logsumexp(scores, &mut sums).unwrap();
        for (row, plain) in plain.iter().enumerate() {
            let (seen, shares, logs) =
                (self.seen(row), self.row(&shares, row), self.row(&logs, row));
            let oracle = Oracle::new(&plain[..seen], Precision::of(self.temperature));
            oracle.check_softmax(&shares[..seen], context);
            oracle.check_log_softmax(&logs[..seen], context);
            oracle.check_logsumexp(sums[row], context);
            assert!(
                shares[seen..].iter().all(|share| share.wide() == 0.0),
                "{context}"
            );
            assert!(
                logs[seen..]
                    .iter()
                    .all(|log| log.wide() == f64::NEG_INFINITY),
                "{context}"
            );
        }
    }

    fn check_losses<T: Storage>(
        self,
        rows: Rows,
        scores: &[T],
        labels: &[u32],
        oracles: &[Oracle],
        context: &str,
    ) {
        let mut losses = vec![T::Sum::of(7.0); self.rows()];
        rows.cross_entropy(scores, labels, &mut losses).unwrap();
        let fused = std::cell::RefCell::new(losses.clone());
        let gradient = self.results::<T>(
            |slots| {
                rows.cross_entropy_with_gradient(scores, labels, &mut fused.borrow_mut(), slots)
                    .unwrap()
            },
            |slots| {
                rows.cross_entropy_with_gradient(scores, labels, &mut fused.borrow_mut(), slots)
                    .unwrap()
            },
        );
        for (row, (oracle, &label)) in oracles.iter().zip(labels).enumerate() {
            let (fused, gradient) = (fused.borrow()[row], self.row(&gradient, row));
            if label == u32::MAX {
                let mut results = gradient.into_iter().chain([losses[row], fused]);
                assert!(results.all(|result| result.wide() == 0.0), "{context}");
                continue;
            }
            oracle.check_loss(label as usize, losses[row], false, context);
            oracle.check_loss(label as usize, fused, true, context);
            oracle.check_gradient(
                label as usize,
                Precision::of(self.temperature),
                &gradient,
                context,
            );
        }
    }

    fn check_picks<T: Storage>(
        self,
        rows: Rows,
        scores: &[T],
        labels: &[u32],
        plain: &[Vec<T::Sum>],
        orders: &[Vec<usize>],
    ) {
        let picks = |each: usize, call: &dyn Fn(&mut [usize])| {
            let mut indices = vec![7; self.rows() * each];
            call(&mut indices);
            indices
        };
        for k in [1, self.width().min(5), self.width().min(300)] {
            let best: Vec<_> = orders
                .iter()
                .flat_map(|order| &order[..k])
                .copied()
                .collect();
            assert_eq!(
                picks(k, &|slots| rows.top_k(scores, k, slots).unwrap()),
                best,
                "{rows:?}"
            );
        }
        let best: Vec<_> = orders.iter().map(|order| order[0]).collect();
        assert_eq!(
            picks(1, &|slots| rows.argmax(scores, slots).unwrap()),
            best,
            "{self:?}"
        );
        let worst = |row: usize| first_best(&plain[row][..self.seen(row)], Ordering::Less).unwrap();
        let worst: Vec<_> = (0..self.rows()).map(worst).collect();
        assert_eq!(
            picks(1, &|slots| rows.argmin(scores, slots).unwrap()),
            worst,
            "{self:?}"
        );
        let rank = |(order, &label): (&Vec<usize>, &u32)| match label {
            u32::MAX => usize::MAX,
            label => order
                .iter()
                .position(|&index| index == label as usize)
                .unwrap(),
        };
        let ranks: Vec<_> = orders.iter().zip(labels).map(rank).collect();
        assert_eq!(
            picks(1, &|slots| rows.rank_of(scores, labels, slots).unwrap()),
            ranks,
            "{self:?}"
        );
    }
}
