//! Whether random draws follow their weights.

/// The chance that fair draws fail one comparison.
const FALSE_ALARM: f64 = 1e-9;

/// How often each item should be drawn.
pub struct Frequencies {
    shares: Vec<f64>,
    rarest_first: Vec<usize>,
}

impl Frequencies {
    pub fn new(weights: impl IntoIterator<Item: Into<f64>>) -> Self {
        let mut shares: Vec<f64> = weights.into_iter().map(Into::into).collect();
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        let mut rarest_first: Vec<usize> = (0..shares.len()).collect();
        rarest_first.sort_unstable_by_key(|&item| shares[item].to_bits());
        Self {
            shares,
            rarest_first,
        }
    }

    /// The Kolmogorov-Smirnov test, at the Dvoretzky-Kiefer-Wolfowitz bound. In the items' order it
    /// finds draws that favour a region, and in the weights' order draws that ignore them.
    pub fn check(&self, name: &str, draws: impl IntoIterator<Item = usize>) {
        let mut counts = vec![0.0; self.shares.len()];
        for item in draws {
            assert!(
                self.shares[item] > 0.0,
                "{name} drew item {item}, which has no chance"
            );
            counts[item] += 1.0;
        }
        let total: f64 = counts.iter().sum();
        let allowed = ((2.0 / FALSE_ALARM).ln() / (2.0 * total)).sqrt();
        let (mut by_item, mut by_weight) = (0.0, 0.0);
        let excess = |item: usize| counts[item] / total - self.shares[item];
        for (item, &next_rarest) in self.rarest_first.iter().enumerate() {
            by_item += excess(item);
            by_weight += excess(next_rarest);
            assert!(
                by_item.abs() <= allowed && by_weight.abs() <= allowed,
                "{name}'s draws stray from their weights by over {allowed:.3}"
            );
        }
    }
}
