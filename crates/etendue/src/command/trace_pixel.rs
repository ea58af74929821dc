//! `etendue render --trace-pixel`: the paths of one pixel, vertex by vertex.

use crate::{Arrival, Bounce, LightSampling, PathStory, Renderer, Weighing};

use crate::command::failure::Failure;
use crate::command::{console, interrupt};

/// The paths that are shown unless `--spp` says otherwise.
pub const DEFAULT_PATHS: u32 = 4;

pub fn parse(text: &str) -> Result<[u32; 2], String> {
    let pixel = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    pixel.ok_or_else(|| "expected a column and a row from the top left, as in 320,240".into())
}

pub fn run(renderer: &Renderer, pixel: [u32; 2], paths: u32) -> Result<(), Failure> {
    let mut sum = [0.0; 3];
    let stories = renderer.trace_pixel(pixel, paths).map_err(|error| Failure::Usage(error.to_string()))?;
    for (sample, story) in (0..).zip(stories) {
        sum = std::array::from_fn(|channel| sum[channel] + f64::from(story.radiance[channel]));
        console::result(&tell(sample, &story).join("\n"))?;
        if interrupt::requested() {
            return Err(Failure::Interrupted);
        }
    }
    let mean = sum.map(|channel| (channel / f64::from(paths)) as f32);
    console::result(&format!("mean of {paths} at pixel {},{}: {}", pixel[0], pixel[1], numbers(&mean)))
}

fn tell(sample: u32, story: &PathStory) -> Vec<String> {
    let mut lines = vec![format!("sample {sample}")];
    if let Some(first) = story.vertices.first() {
        lines.push(format!("  camera  at {}, towards {}", numbers(&first.origin), numbers(&first.direction)));
    }
    for (number, vertex) in (1..).zip(&story.vertices) {
        let what = vertex.arrival.as_ref().map_or("the environment".into(), surface);
        lines.push(format!("  vertex {number}: {what}"));
        lines.extend(vertex.arrival.as_ref().map(place));
        lines.push(format!("    throughput  {}", numbers(&vertex.throughput)));
        lines.extend(
            vertex.emitted.map(|(added, how)| format!("    emission    {}; adds {}", weights(how), numbers(&added))),
        );
        lines.extend(vertex.light_samples.iter().map(light_sample));
        lines.extend(vertex.bounce.as_ref().map(bounce));
    }
    if story.vertices.last().is_none_or(|last| last.bounce.as_ref().is_some_and(|bounce| bounce.goes_on)) {
        lines.push("  the last ray finds no light, and leaves the scene or is at the bounce limit".into());
    }
    lines.push(format!("  radiance {}\n", numbers(&story.radiance)));
    lines
}

fn surface(arrival: &Arrival) -> String {
    let instance = arrival.instance.map(|instance| format!("in instance {instance}"));
    let material = arrival.material.as_ref().map(|name| format!("material {}", name.escape_debug()));
    let model = arrival.model.map(|model| format!("model {model}"));
    [Some(arrival.object.escape_debug().to_string()), instance, material, model]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
}

fn place(Arrival { distance, position, normal, uv, .. }: &Arrival) -> String {
    let (distance, position) = (number(*distance), numbers(position));
    format!("    surface     distance {distance}, position {position}, normal {}, uv {}", numbers(normal), numbers(uv))
}

fn light_sample(sampling: &LightSampling) -> String {
    let outcome = match sampling.blocked {
        _ if sampling.radiance == [0.0; 3] => "brings nothing".into(),
        true => "blocked".into(),
        false => format!("adds {}", numbers(&sampling.radiance)),
    };
    format!(
        "    light       {} (chance {}), towards {}, bsdf·cos {}\n                {}; {outcome}",
        sampling.light.escape_debug(),
        number(sampling.probability),
        numbers(&sampling.direction),
        numbers(&sampling.response),
        weights(sampling.weighing),
    )
}

fn bounce(Bounce { direction, pdf_solid_angle, weight, survival, goes_on, .. }: &Bounce) -> String {
    let (direction, pdf, weight) = (numbers(direction), number(*pdf_solid_angle), numbers(weight));
    let outcome = if *goes_on { "goes on" } else { "ends" };
    format!(
        "    bounce      towards {direction}, pdf {pdf}, weight {weight}, survival {}; {outcome}",
        number(*survival)
    )
}

fn weights(Weighing { light_pdf_solid_angle, scatter_pdf_solid_angle, weight }: Weighing) -> String {
    let [light, scatter, weight] = [light_pdf_solid_angle, scatter_pdf_solid_angle, weight].map(number);
    format!("light pdf {light}, bounce pdf {scatter}, MIS weight {weight}")
}

/// To four digits. The only infinite values are densities of directions that are certain.
fn number(value: f32) -> String {
    let rounded: f32 = format!("{value:.3e}").parse().unwrap_or(value);
    if value == f32::INFINITY { "delta".into() } else { format!("{:?}", rounded + 0.0).trim_end_matches(".0").into() }
}

fn numbers(values: &[f32]) -> String {
    format!("({})", values.iter().copied().map(number).collect::<Vec<_>>().join(", "))
}
