//! Complex indices of refraction in RGB.
//!
//! The values were computed by Mitsuba 3.9.1 (`scalar_rgb`) from the measured spectra that it ships, which come from
//! the Luxpop database and Palik's "Handbook of Optical Constants of Solids".

use super::{UnknownName, look_up};
use crate::{Color, Metal};

/// Formula, eta and k.
#[allow(clippy::approx_constant, reason = "measurements")]
const MEASURED: &[(&str, [f32; 3], [f32; 3])] = &[
    ("Ag", [0.15528, 0.11673, 0.13839], [4.82835, 3.12222, 2.1469]),
    ("Al", [1.6575, 0.8804, 0.52124], [9.22381, 6.2695, 4.837]),
    ("AlAs", [3.6053, 3.23294, 2.21632], [0.00068, 0.0, 0.00751]),
    ("AlSb", [0.0, 4.13937, 4.66925], [0.0, 0.09401, 1.30057]),
    ("Au", [0.14304, 0.37531, 1.44205], [3.983, 2.38556, 1.60336]),
    ("Be", [4.18501, 3.18503, 2.78406], [3.83547, 3.01012, 2.86899]),
    ("Cr", [4.36967, 2.91651, 1.6549], [5.20655, 4.23131, 3.7547]),
    ("CsI", [2.1449, 1.70232, 1.66243], [0.0, 0.0, 0.0]),
    ("Cu", [0.20101, 0.92375, 1.10222], [3.91326, 2.45305, 2.14209]),
    ("Cu2O", [3.55177, 2.94987, 2.75188], [0.11421, 0.1939, 0.60613]),
    ("CuO", [3.24754, 2.44781, 2.21022], [0.52109, 0.57003, 0.72218]),
    ("Cu_palik", [0.21323, 0.91972, 1.10241], [3.92187, 2.45733, 2.13658]),
    ("Hg", [2.39894, 1.44003, 0.90957], [6.32759, 4.37192, 3.42176]),
    ("HgTe", [4.77904, 3.2312, 2.6599], [1.63161, 1.58081, 1.72929]),
    ("Ir", [3.0863, 2.08219, 1.61791], [5.59215, 4.06709, 3.26731]),
    ("K", [0.06404, 0.04641, 0.03818], [2.1042, 1.34894, 0.91313]),
    ("Li", [0.26579, 0.19562, 0.22095], [3.54015, 2.31112, 1.66861]),
    ("MgO", [2.08958, 1.65072, 1.59488], [0.0, 0.0, 0.0]),
    ("Mo", [4.48397, 3.52513, 2.77631], [4.11144, 3.42083, 3.15061]),
    ("Na_palik", [0.06027, 0.05614, 0.06199], [3.17927, 2.11249, 1.57904]),
    ("Nb", [3.42007, 2.79009, 2.39563], [3.44139, 2.73767, 2.57975]),
    ("Ni_palik", [2.3673, 1.66337, 1.46708], [4.49881, 3.05015, 2.34544]),
    ("Rh", [2.58579, 1.86022, 1.55426], [6.78226, 4.70299, 3.97607]),
    ("Se-e", [5.72285, 4.16574, 4.08134], [0.87114, 1.10516, 1.56532]),
    ("Se", [4.05831, 2.84294, 2.82085], [0.75405, 0.63844, 0.52181]),
    ("SiC", [3.17234, 2.52597, 2.47937], [0.0, 0.0, 1e-05]),
    ("SnTe", [4.52425, 1.98164, 1.28159], [0.0, 0.0, 0.0]),
    ("Ta", [2.06272, 2.39294, 2.62793], [2.40836, 1.74149, 1.94703]),
    ("Te-e", [7.50891, 4.29643, 2.36999], [5.58393, 4.94721, 3.99759]),
    ("Te", [7.39023, 4.4821, 2.63711], [3.25602, 3.52706, 3.29205]),
    ("ThF4", [1.83071, 1.44223, 1.38765], [0.0, 0.0, 0.0]),
    ("TiC", [3.70053, 2.83742, 2.58229], [3.26564, 2.35159, 2.17279]),
    ("TiN", [1.64845, 1.15052, 1.37982], [3.36833, 1.9435, 1.10207]),
    ("TiO2-e", [3.10656, 2.51317, 2.58244], [3e-05, 0.0, 0.00018]),
    ("TiO2", [3.45661, 2.80174, 2.90517], [0.00011, 0.0, 0.00065]),
    ("VC", [3.65757, 2.75274, 2.53267], [3.0683, 2.19869, 1.96319]),
    ("VN", [2.8656, 2.11919, 1.94009], [3.03224, 2.05612, 1.61631]),
    ("V_palik", [4.27758, 3.51295, 2.76107], [3.4913, 2.88945, 3.11152]),
    ("W", [4.37082, 3.30025, 2.99841], [3.50064, 2.60487, 2.27323]),
    ("a-C", [2.94405, 2.22714, 1.96816], [0.88746, 0.7993, 0.81529]),
    ("d-C", [2.70872, 2.31883, 2.2289], [0.0, 0.0, 0.0]),
];

const COMMON_NAMES: &[(&str, &str)] = &[
    ("aluminium", "Al"),
    ("aluminum", "Al"),
    ("beryllium", "Be"),
    ("chrome", "Cr"),
    ("chromium", "Cr"),
    ("copper", "Cu"),
    ("gold", "Au"),
    ("iridium", "Ir"),
    ("lithium", "Li"),
    ("mercury", "Hg"),
    ("molybdenum", "Mo"),
    ("nickel", "Ni_palik"),
    ("niobium", "Nb"),
    ("potassium", "K"),
    ("rhodium", "Rh"),
    ("silver", "Ag"),
    ("sodium", "Na_palik"),
    ("tantalum", "Ta"),
    ("tungsten", "W"),
    ("vanadium", "V_palik"),
    ("Na", "Na_palik"),
    ("Ni", "Ni_palik"),
    ("V", "V_palik"),
];

impl Metal {
    /// Reflects everything, at every angle.
    pub const PERFECT: Self = Self { eta: Color::grey(0.0), k: Color::grey(1.0) };

    /// A measured conductor by its name (`gold`) or formula (`Au`), or `none` for [`Metal::PERFECT`].
    pub fn named(name: &str) -> Result<Self, UnknownName> {
        let measured = MEASURED.iter().map(|&(formula, eta, k)| (formula, Self { eta: Color(eta), k: Color(k) }));
        let common = COMMON_NAMES.iter().filter_map(|&(name, formula)| {
            measured.clone().find(|(known, _)| *known == formula).map(|(_, metal)| (name, metal))
        });
        let table = common.chain(measured.clone()).chain([("none", Self::PERFECT)]);
        // The table lists `X_palik` only where it differs from `X`.
        look_up("metal", name, table.clone()).or_else(|_| look_up("metal", name.trim_end_matches("_palik"), table))
    }
}
