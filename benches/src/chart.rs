//! Draws the README's chart.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// The cases that the chart shows: the commonest jobs, and the losses among those with a target.
pub const HEADLINES: &[(&str, &str)] = &[
    ("softmax f32", "rows of 10"),
    ("softmax f32", "rows of 100"),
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

/// One bar a case, from the ratio 1, on a logarithmic axis so that a loss would show as plainly.
pub fn draw(path: &Path, title: &str, bars: &[(String, f64)]) -> Result<(), Box<dyn Error>> {
    let area = SVGBackend::new(path, (820, 90 + 24 * bars.len() as u32)).into_drawing_area();
    area.fill(&WHITE)?;
    let (least, most) = bars.iter().fold((1.0_f64, 2.0_f64), |(least, most), bar| {
        (least.min(bar.1), most.max(bar.1))
    });
    let left = least.log2();
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 19))
        .margin(12)
        .margin_left(350)
        .x_label_area_size(24)
        .build_cartesian_2d(left..most.log2() + 0.6, bars.len() as f64..0.0)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .max_light_lines(0)
        .x_labels(most.log2() as usize + 3)
        .x_label_style(("sans-serif", 15))
        .x_label_formatter(&|doublings| format!("{:.1}x", doublings.exp2()).replace(".0", ""))
        .draw()?;

    let text = |side| TextStyle::from(("sans-serif", 16)).pos(Pos::new(side, VPos::Center));
    for (row, (name, ratio)) in bars.iter().enumerate() {
        let (end, middle) = (ratio.log2(), row as f64 + 0.5);
        let colour = if *ratio < 1.0 {
            RGBColor(200, 80, 60)
        } else {
            RGBColor(50, 110, 190)
        };
        chart.draw_series([Rectangle::new(
            [(0.0, middle - 0.35), (end, middle + 0.35)],
            colour.filled(),
        )])?;
        let (x, y) = chart.backend_coord(&(left, middle));
        area.draw_text(name, &text(HPos::Right), (x - 8, y))?;
        let (x, y) = chart.backend_coord(&(end.max(0.0), middle));
        area.draw_text(&format!("{ratio:.1}x"), &text(HPos::Left), (x + 6, y))?;
    }
    Ok(area.present()?)
}
