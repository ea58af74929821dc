//! Etendue, a physically based Monte Carlo renderer.
