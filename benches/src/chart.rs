//! Draws the README's chart.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::outcome::{Outcome, find};

/// The commonest jobs, won or lost.
const HEADLINES: &[(&str, &str)] = &[
    ("softmax f32", "rows of 10"),
    ("softmax f32", "rows of 50"),
    ("softmax f32", "rows of 128"),
    ("softmax f32", "rows of 1000"),
    ("softmax f32", "one row of 100"),
    ("softmax f32", "one row of 1000"),
    ("softmax f32", "one row of 50257"),
    ("softmax f32", "one row of 16777216"),
    ("logsumexp f32", "one row of 50257"),
    ("argmax f32", "rows of 10"),
    ("argmax f32", "one row of 50257"),
    ("argmax f32", "one row of 16777216"),
    ("top_k f32, k = 40", "one row of 50000"),
    ("alias sample", "10000 items"),
    ("alias sample", "2 items"),
    ("draw from logits", "50257 normal"),
    ("mlf frame labels", "states, 200 MB"),
];

/// The operations that time logitkit against itself start with these.
const AGAINST_OURSELVES: [&str; 2] = ["rule:", "through C:"];
const WORST_LOSSES: usize = 3;

/// The headlines, then the worst losses among the other cases, so that the choice hides none.
pub fn bars(outcomes: &[Outcome]) -> Vec<&Outcome> {
    let mut bars = Vec::new();
    for (operation, input) in HEADLINES {
        match find(outcomes, operation, input) {
            Some(outcome) => bars.push(outcome),
            None => eprintln!("The chart lacks \"{operation} {input}\", which did not run."),
        }
    }
    let mut losses: Vec<_> = outcomes
        .iter()
        .filter(|outcome| outcome.ratio < 1.0 && !bars.contains(outcome))
        .filter(|loss| {
            !AGAINST_OURSELVES
                .iter()
                .any(|start| loss.operation.starts_with(start))
        })
        .collect();
    losses.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
    bars.extend(losses.into_iter().take(WORST_LOSSES));
    bars
}

/// One bar a case, from the ratio 1, on a logarithmic axis so that a loss would show as plainly.
pub fn draw(path: &Path, title: &str, bars: &[&Outcome]) -> Result<(), Box<dyn Error>> {
    let area = SVGBackend::new(path, (1100, 90 + 24 * bars.len() as u32)).into_drawing_area();
    area.fill(&WHITE)?;
    let (least, most) = bars.iter().fold((1.0_f64, 2.0_f64), |(least, most), bar| {
        (least.min(bar.ratio), most.max(bar.ratio))
    });
    let (left, right) = (least.log2(), most.log2() + 0.8);
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 19))
        .margin(12)
        .margin_left(350)
        .margin_right(280)
        .x_label_area_size(24)
        .build_cartesian_2d(left..right, bars.len() as f64..0.0)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .max_light_lines(0)
        .x_labels(most.log2() as usize + 3)
        .x_label_style(("sans-serif", 15))
        .x_label_formatter(&|doublings| format!("{:.1}x", doublings.exp2()).replace(".0", ""))
        .draw()?;

    let text = |side| TextStyle::from(("sans-serif", 16)).pos(Pos::new(side, VPos::Center));
    for (row, bar) in bars.iter().enumerate() {
        let (name, ratio) = (format!("{}, {}", bar.operation, bar.input), bar.ratio);
        let (end, middle) = (ratio.log2(), row as f64 + 0.5);
        let colour = if ratio < 1.0 {
            RGBColor(200, 80, 60)
        } else {
            RGBColor(50, 110, 190)
        };
        chart.draw_series([Rectangle::new(
            [(0.0, middle - 0.35), (end, middle + 0.35)],
            colour.filled(),
        )])?;
        let (x, y) = chart.backend_coord(&(left, middle));
        area.draw_text(&name, &text(HPos::Right), (x - 8, y))?;
        let (x, y) = chart.backend_coord(&(end.max(0.0), middle));
        area.draw_text(&format!("{ratio:.2}x"), &text(HPos::Left), (x + 6, y))?;
        let (x, y) = chart.backend_coord(&(right, middle));
        area.draw_text(&bar.peer, &text(HPos::Left), (x + 8, y))?;
    }
    Ok(area.present()?)
}
