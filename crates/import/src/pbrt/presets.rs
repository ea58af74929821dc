//! The spectra and media that pbrt knows by name.

use glam::Vec3;

use super::color::{Described, chromaticity, of_unit_luminance};

/// Eta, k and the reflectance head on: pbrt-v4's measured spectra, each projected to sRGB under D65.
const METALS: [(&str, [[f32; 3]; 3]); 7] = [
    ("Ag", [[0.128, 0.124, 0.151], [4.065, 3.286, 2.392], [0.972, 0.960, 0.915]]),
    ("Al", [[1.407, 0.927, 0.584], [7.740, 6.603, 5.360], [0.913, 0.922, 0.924]]),
    ("Au", [[0.080, 0.405, 1.561], [3.390, 2.504, 1.771], [1.022, 0.782, 0.343]]),
    ("Cu", [[0.104, 0.978, 1.205], [3.273, 2.592, 2.369], [0.955, 0.638, 0.538]]),
    ("CuZn", [[0.418, 0.520, 1.123], [3.668, 2.681, 1.771], [0.910, 0.778, 0.423]]),
    ("MgO", [[1.734, 1.741, 1.754], [0.0; 3], [0.072, 0.073, 0.075]]),
    ("TiO2", [[2.860, 2.956, 3.186], [0.0; 3], [0.232, 0.245, 0.273]]),
];

/// The index at 587.6 nm.
const GLASSES: [(&str, f32); 7] = [
    ("BK7", 1.5168),
    ("BAF10", 1.67),
    ("FK51A", 1.4866),
    ("LASF9", 1.8503),
    ("F5", 1.6727),
    ("F10", 1.7283),
    ("F11", 1.7847),
];

/// CIE 1931 chromaticities.
const ILLUMINANTS: [(&str, [f64; 2]); 16] = [
    ("stdillum-A", [0.44757, 0.40745]),
    ("stdillum-D50", [0.34567, 0.3585]),
    ("stdillum-D65", [0.31271, 0.32902]),
    ("stdillum-F1", [0.3131, 0.33727]),
    ("stdillum-F2", [0.37208, 0.37529]),
    ("stdillum-F3", [0.4091, 0.3943]),
    ("stdillum-F4", [0.44018, 0.40329]),
    ("stdillum-F5", [0.31379, 0.34531]),
    ("stdillum-F6", [0.3779, 0.38835]),
    ("stdillum-F7", [0.31292, 0.32933]),
    ("stdillum-F8", [0.34588, 0.35875]),
    ("stdillum-F9", [0.37417, 0.37281]),
    ("stdillum-F10", [0.34609, 0.35986]),
    ("stdillum-F11", [0.38052, 0.37713]),
    ("stdillum-F12", [0.43695, 0.40441]),
    ("illum-acesD60", [0.32168, 0.33767]),
];

/// Scattering and absorption for each millimetre, as pbrt lists them. The first twelve were measured by Jensen et al.
/// 2001, "A Practical Model for Subsurface Light Transport", and the rest by Narasimhan et al. 2006, "Acquiring
/// Scattering Properties of Participating Media by Dilution".
const MEDIA: &[(&str, [f32; 3], [f32; 3])] = &[
    ("Apple", [2.29, 2.39, 1.97], [0.003, 0.0034, 0.046]),
    ("Chicken1", [0.15, 0.21, 0.38], [0.015, 0.077, 0.19]),
    ("Chicken2", [0.19, 0.25, 0.32], [0.018, 0.088, 0.2]),
    ("Cream", [7.38, 5.47, 3.15], [0.0002, 0.0028, 0.0163]),
    ("Ketchup", [0.18, 0.07, 0.03], [0.061, 0.97, 1.45]),
    ("Marble", [2.19, 2.62, 3.0], [0.0021, 0.0041, 0.0071]),
    ("Potato", [0.68, 0.7, 0.55], [0.0024, 0.009, 0.12]),
    ("Skimmilk", [0.7, 1.22, 1.9], [0.0014, 0.0025, 0.0142]),
    ("Skin1", [0.74, 0.88, 1.01], [0.032, 0.17, 0.48]),
    ("Skin2", [1.09, 1.59, 1.79], [0.013, 0.07, 0.145]),
    ("Spectralon", [11.6, 20.4, 14.9], [0.0, 0.0, 0.0]),
    ("Wholemilk", [2.55, 3.21, 3.77], [0.0011, 0.0024, 0.014]),
    ("Lowfat Milk", [0.89187, 1.5136, 2.532], [0.002875, 0.00575, 0.0115]),
    ("Reduced Milk", [2.4858, 3.1669, 4.5214], [0.0025556, 0.0051111, 0.012778]),
    ("Regular Milk", [4.5513, 5.8294, 7.136], [0.0015333, 0.0046, 0.019933]),
    ("Espresso", [0.72378, 0.84557, 1.0247], [4.7984, 6.5751, 8.8493]),
    ("Mint Mocha Coffee", [0.31602, 0.38538, 0.48131], [3.772, 5.8228, 7.82]),
    ("Lowfat Soy Milk", [0.30576, 0.34233, 0.61664], [0.0014375, 0.0071875, 0.035937]),
    ("Regular Soy Milk", [0.59223, 0.73866, 1.4693], [0.0019167, 0.0095833, 0.065167]),
    ("Lowfat Chocolate Milk", [0.64925, 0.83916, 1.1057], [0.0115, 0.0368, 0.1564]),
    ("Regular Chocolate Milk", [1.4585, 2.1289, 2.9527], [0.010063, 0.043125, 0.14375]),
    ("Coke", [8.9053e-5, 8.372e-5, 0.0], [0.10014, 0.16503, 0.2468]),
    ("Pepsi", [6.1697e-5, 4.2564e-5, 0.0], [0.091641, 0.14158, 0.20729]),
    ("Sprite", [6.0306e-6, 6.4139e-6, 6.5504e-6], [0.001886, 0.0018308, 0.0020025]),
    ("Gatorade", [0.0024574, 0.003007, 0.0037325], [0.024794, 0.019289, 0.008878]),
    ("Chardonnay", [1.7982e-5, 1.3758e-5, 1.2023e-5], [0.010782, 0.011855, 0.023997]),
    ("White Zinfandel", [1.7501e-5, 1.9069e-5, 1.288e-5], [0.012072, 0.016184, 0.019843]),
    ("Merlot", [2.1129e-5, 0.0, 0.0], [0.11632, 0.25191, 0.29434]),
    ("Budweiser Beer", [2.4356e-5, 2.4079e-5, 1.0564e-5], [0.011492, 0.024911, 0.057786]),
    ("Coors Light Beer", [5.0922e-5, 4.301e-5, 0.0], [0.006164, 0.013984, 0.034983]),
    ("Clorox", [0.0024035, 0.0031373, 0.003991], [0.0033542, 0.014892, 0.026297]),
    ("Apple Juice", [0.00013612, 0.00015836, 0.000227], [0.012957, 0.023741, 0.052184]),
    ("Cranberry Juice", [0.00010402, 0.00011646, 7.8139e-5], [0.039437, 0.094223, 0.12426]),
    ("Grape Juice", [5.382e-5, 0.0, 0.0], [0.10404, 0.23958, 0.29325]),
    ("Ruby Grapefruit Juice", [0.011002, 0.010927, 0.011036], [0.085867, 0.18314, 0.25262]),
    ("White Grapefruit Juice", [0.22826, 0.23998, 0.32748], [0.0138, 0.018831, 0.056781]),
    ("Shampoo", [0.0007176, 0.0008303, 0.0009016], [0.014107, 0.045693, 0.061717]),
    ("Strawberry Shampoo", [0.00015671, 0.00015947, 1.518e-5], [0.01449, 0.05796, 0.075823]),
    ("Head & Shoulders Shampoo", [0.023805, 0.028804, 0.034306], [0.084621, 0.15688, 0.20365]),
    ("Lemon Tea Powder", [0.040224, 0.045264, 0.051081], [2.4288, 4.5757, 7.2127]),
    ("Orange Powder", [0.00015617, 0.00017482, 0.0001762], [0.001449, 0.003441, 0.007863]),
    ("Pink Lemonade Powder", [0.00012103, 0.00013073, 0.00012528], [0.001165, 0.002366, 0.003195]),
    ("Cappuccino Powder", [1.8436, 2.5851, 2.1662], [35.844, 49.547, 61.084]),
    ("Salt Powder", [0.027333, 0.032451, 0.031979], [0.28415, 0.3257, 0.34148]),
    ("Sugar Powder", [0.00022272, 0.00025513, 0.000271], [0.012638, 0.031051, 0.050124]),
    ("Suisse Mocha Powder", [2.7979, 3.5452, 4.3365], [17.502, 27.004, 35.433]),
    ("Pacific Ocean Surface Water", [0.0001764, 0.00032095, 0.00019617], [0.031845, 0.031324, 0.030147]),
];

fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, entry)| *entry)
}

pub fn spectrum(name: &str) -> Option<Described> {
    if let Some(glass) = name.strip_prefix("glass-") {
        return look_up(&GLASSES, glass).map(|index| Described::Rgb(Vec3::splat(index)));
    }
    match name.strip_prefix("metal-").and_then(|name| name.split_once('-')) {
        Some((name, "eta")) => metal(name).map(|[eta, ..]| Described::Rgb(eta)),
        Some((name, "k")) => metal(name).map(|[_, k, _]| Described::Rgb(k)),
        _ => look_up(&ILLUMINANTS, name).map(|xy| Described::Rgb(of_unit_luminance(chromaticity(xy)))),
    }
}

/// Eta, k and the reflectance head on.
pub fn metal(name: &str) -> Option<[Vec3; 3]> {
    look_up(&METALS, name).map(|colors| colors.map(Vec3::from))
}

/// Scattering and absorption.
pub fn medium(name: &str) -> Option<[Vec3; 2]> {
    let (_, scattering, absorption) = MEDIA.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name))?;
    Some([*scattering, *absorption].map(Vec3::from))
}
