use etendue_scene::Scene;

/// The line marked `#!` must be blamed, with a message that contains `expected`.
fn refuses(text: &str, expected: &str) {
    let error = Scene::from_toml(text).expect_err(text);
    assert!(error.cause.contains(expected), "{text}\ngave: {error}");
    assert_eq!(Some(error.line - 1), text.lines().position(|line| line.ends_with("#!")), "{text}\ngave: {error}");
}

#[test]
fn misspelt_keys_get_a_suggestion() {
    refuses("\n[camra] #!\nfov = 3", "did you mean `camera`?");
    refuses("[camera]\nfov = 3\nlookat = [0, 0, 0] #!", "did you mean `look_at`?");
    refuses("[materials.a]\ntype = 'diffuse'\ncolour = 1 #!", "did you mean `color`?");
    refuses("[materials.a]\ntype = 'conductor'\nroughnes = 1 #!", "did you mean `roughness`?");
    refuses("[materials.a]\ntype = 'dielectric'\ntwosided = true #!", "did you mean `two_sided`?");
    refuses("[materials.a]\n[materials.a.color]\nimage = 'a'\nwarp = 'clamp' #!", "did you mean `wrap`?");
    refuses("[[objects]]\ndisk = {}\n[[objects]]\ndisk = {}\nmatrial = 'a' #!", "did you mean `material`?");
    refuses("[[objects]]\nname = 'a'\nsphere = { centre = [0, 0, 0] } #!", "did you mean `center`?");
    refuses("[[lights]]\ntype = 'point'\nintensty = 1 #!", "did you mean `intensity`?");
    refuses("[[objects]]\ndisk = {}\ntransform = [\n{ scale = 2 },\n{ translat = [0, 0, 0] } #!\n]", "`translate`?");
}

#[test]
fn misspelt_names_get_a_suggestion() {
    refuses("[materials.a]\ncolor = 1\ntype = 'difuse' #!", "did you mean `diffuse`?");
    refuses("[materials.a]\ntype = 'conductor'\nmetal = 'coper' #!", "did you mean `copper`?");
    refuses("[materials.a]\ntype = 'dielectric'\nior = 'watr' #!", "did you mean `water`?");
    refuses("[film]\nfilter = 'lanczos' #!", "the choices are `box`, `tent`, `gaussian`");
}

#[test]
fn values_of_the_wrong_form_are_refused() {
    refuses("\nversion = 2 #!", "reads version 1, not 2");
    refuses("[camera]\nfov = 'wide' #!", "expected a number");
    refuses("[camera]\nposition = [1, 2, 3, 4] #!", "length 4");
    refuses("[film]\nwidth = -3 #!", "whole number");
    refuses("[materials.a]\ntype = 'mirror'\ncolor = [1, 2] #!", "one number or 3");
    refuses("[materials.a]\ntype = 'plastic'\nnonlinear = 1 #!", "expected a boolean");
    refuses("\n[[objects]] #!\nname = 'a'", "needs a shape");
    refuses("\n[[objects]] #!\ndisk = {}\ncube = {}", "not disk and cube");
    refuses("[camera]\ntransform = [{ scale = 2, rotate_y = 3 }] #!", "one step");
    refuses("[camera]\ntransform = [{ matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 5, 6, 1] }] #!", "three rows");
    refuses("[camera]\nfov = = 3 #!", "bad TOML");
}

#[test]
fn a_windows_path_in_double_quotes_is_explained() {
    refuses("[[objects]]\nmesh = \"models\\bunny.ply\" #!", "single quotes");
    refuses("[[objects]]\nmesh = \"models\\dragon.ply\" #!", "single quotes");
}
