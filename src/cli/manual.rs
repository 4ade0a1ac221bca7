//! `completions` and `man`: what shells and manual readers need.

use std::io::Write;

use super::Exit;
use super::output::Out;
use crate::base::files::Error;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk completions bash > ~/.local/share/bash-completion/completions/statewalk")]
pub(super) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk man | man -l -")]
pub(super) struct Man {}

fn print(text: &[u8]) -> Result<Exit, Error> {
    let mut out = Out::new();
    out.write_all(text).and_then(|()| out.flush())?;
    Ok(Exit::Done)
}

pub(super) fn completions(mut command: clap::Command, args: Completions) -> Result<Exit, Error> {
    // A plugin's own crate has every command under its own name.
    let program = std::env::current_exe().ok().and_then(|path| Some(path.file_stem()?.to_str()?.to_string()));
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, program.unwrap_or("statewalk".to_string()), &mut script);
    print(&script)
}

/// One page, with a section for each command.
pub(super) fn man(command: clap::Command) -> Result<Exit, Error> {
    let mut command = command.disable_help_subcommand(true);
    let mut page = Vec::new();
    command.build();
    let whole = clap_mangen::Man::new(command.clone());
    whole
        .render_title(&mut page)
        .and_then(|()| whole.render_name_section(&mut page))
        .and_then(|()| whole.render_synopsis_section(&mut page))?;
    for part in command.get_subcommands() {
        let man = clap_mangen::Man::new(part.clone());
        let mut text = Vec::new();
        man.render_synopsis_section(&mut text).and_then(|()| man.render_description_section(&mut text))?;
        man.render_options_section(&mut text).and_then(|()| man.render_extra_section(&mut text))?;
        let text = String::from_utf8_lossy(&text).replace(".SH EXTRA", ".PP\n.nf").replace(".SH ", ".SS ");
        writeln!(page, ".SH {}\n{text}.fi", part.get_name().to_uppercase())?;
    }
    print(&page)
}
