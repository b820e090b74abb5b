//! Delay and stalls against the round trip, as an SVG.

use super::NetcodeReport;
use plotters::coord::Shift;
use plotters::prelude::*;

/// One netcode's figures at each round trip in milliseconds.
pub(super) type Curve = Vec<(f64, NetcodeReport)>;

/// Colour-blind readers can tell these apart. Where lines coincide, the later and thinner lies on top.
const LINES: [(RGBColor, u32); 5] = [
    (RGBColor(0x56, 0xb4, 0xe9), 9),
    (RGBColor(0xd5, 0x5e, 0x00), 3),
    (RGBColor(0xe6, 0x9f, 0x00), 6),
    (RGBColor(0x00, 0x9e, 0x73), 3),
    (RGBColor(0x00, 0x00, 0x00), 1),
];

pub(super) fn draw(curves: &[Curve]) -> anyhow::Result<String> {
    let mut svg = String::new();
    {
        let canvas = SVGBackend::with_string(&mut svg, (960, 400)).into_drawing_area();
        canvas.fill(&WHITE)?;
        let (left, right) = canvas.split_horizontally(480);
        panel(&left, "Own input shows after, ms", curves, |it| it.input_delay_ms)?;
        panel(&right, "Frames that stand still, %", curves, |it| it.stalled_share * 100.0)?;
        canvas.present()?;
    }
    Ok(svg)
}

fn panel(
    area: &DrawingArea<SVGBackend<'_>, Shift>,
    title: &str,
    curves: &[Curve],
    figure: fn(&NetcodeReport) -> f64,
) -> anyhow::Result<()> {
    let points = || curves.iter().flatten();
    let right = points().map(|(ms, _)| *ms).fold(1.0, f64::max);
    let top = points().map(|(_, column)| figure(column)).fold(1.0, f64::max);
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 22))
        .margin(14)
        .x_label_area_size(44)
        .y_label_area_size(40)
        .build_cartesian_2d(0.0..right, -0.03 * top..1.05 * top)?;
    let whole = |value: &f64| format!("{value:.0}");
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_desc("Round trip, ms")
        .x_label_formatter(&whole)
        .y_label_formatter(&whole)
        .label_style(("sans-serif", 16))
        .draw()?;
    for (curve, (colour, width)) in curves.iter().zip(LINES) {
        let style = colour.stroke_width(width);
        chart
            .draw_series(LineSeries::new(curve.iter().map(|(ms, column)| (*ms, figure(column))), style))?
            .label(curve.first().map_or("", |(_, column)| column.netcode))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 22, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    Ok(legend
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(("sans-serif", 16))
        .background_style(WHITE)
        .draw()?)
}
