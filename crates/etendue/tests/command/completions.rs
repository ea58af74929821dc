//! `etendue completions`.

use crate::support::Folder;

#[cfg(unix)]
#[test]
fn bash_completes_subcommands_and_flags() {
    let script = Folder::new().succeed("completions bash").0;
    let complete = |words: &[&str]| {
        let ask = r#"COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _etendue "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}""#;
        let folder = Folder::new();
        folder.write("ask.sh", format!("{script}\n{ask}"));
        let answer = std::process::Command::new("bash").arg(folder.path("ask.sh")).args(words).output().unwrap();
        String::from_utf8(answer.stdout).unwrap()
    };
    assert_eq!(complete(&["etendue", "ren"]), "render\n");
    assert_eq!(complete(&["etendue", "render", "--max-b"]), "--max-bounces\n");
}

#[test]
fn every_shell_has_a_script() {
    let folder = Folder::new();
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(folder.succeed(&format!("completions {shell}")).0.contains("max-bounces"), "{shell}");
    }
    folder.refuse("completions csh", 2, "bash");
}
