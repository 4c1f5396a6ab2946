//! The flags of `blocktree compile`.

use std::path::PathBuf;

use blocktree_compiler::{Mode, Optimizations, Options};

use crate::commands::batch::BatchArgs;
use crate::commands::compiler_args::{CompilerArgs, one_of};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub batch: BatchArgs,
    /// What to print
    #[arg(long, value_enum, default_value_t = Emit::Js)]
    pub emit: Emit,
    /// Write one file for each input into DIR, in the same folders
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,
    /// Add a source map: in the JSON, beside the file in DIR, or else at the end of the code
    #[arg(long)]
    pub source_map: bool,
    #[command(flatten)]
    pub template: CompilerArgs,
    #[command(flatten)]
    pub code: CodeArgs,
}

/// A stage of the compiler.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Emit {
    /// The render function
    Js,
    /// The render function for servers
    Ssr,
    /// The render IR, with its blocks, flags and caches
    Ir,
    /// The template's tree
    Ast,
    /// The template's tokens
    Tokens,
    /// What the script declares, as Vue's bindingMetadata
    Bindings,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Code options")]
pub struct CodeArgs {
    /// Print Vue's own bytes, with its faults
    #[arg(long)]
    exact: bool,
    /// Print an ES module, or the body of a function [default: module]
    #[arg(long, value_parser = one_of(&[("module", Mode::Module), ("function", Mode::Function)]))]
    mode: Option<Mode>,
    /// Read state through a `with` block. Implies --mode function and --no-cache-handlers
    #[arg(long)]
    no_prefix_identifiers: bool,
    /// Do not cache static vnodes or hoist static props
    #[arg(long)]
    no_hoist_static: bool,
    /// Do not cache listeners
    #[arg(long)]
    no_cache_handlers: bool,
    /// Do not make blocks
    #[arg(long)]
    no_blocks: bool,
    /// Do not say which props may change
    #[arg(long)]
    no_patch_flags: bool,
    /// Do not mark any slots as stable
    #[arg(long)]
    no_stable_slots: bool,
    /// Leave out all five optimisations above
    #[arg(long)]
    no_optimize: bool,
    /// Print an arrow function for the inside of setup(), after its imports
    #[arg(long)]
    inline: bool,
    /// Leave the URLs of images and videos in a .vue file as text, and import none
    #[arg(long)]
    pub no_asset_urls: bool,
    /// The attribute of scoped styles, such as data-v-1a2b3c [default for a .vue file: Vite's]
    #[arg(long, value_name = "ID")]
    scope_id: Option<String>,
    /// The scoped styles do not use :slotted
    #[arg(long)]
    no_slotted: bool,
    /// The file name by which a component may refer to itself
    #[arg(long, value_name = "NAME")]
    filename: Option<String>,
    /// Use each input's own name as --filename [default for a .vue file]
    #[arg(long, conflicts_with = "filename")]
    pub self_reference: bool,
    /// Pass the key of a <slot> among its props, as Vue before 3.5.40 needs it
    #[arg(long, hide_short_help = true)]
    slot_key_as_prop: bool,
    /// The code is for hot reloading, which changes nothing in Vue 3.5.48
    #[arg(long, hide_short_help = true)]
    hmr: bool,
    /// Import helpers under their own names and then alias them, which suits webpack
    #[arg(long, hide_short_help = true)]
    optimize_imports: bool,
    /// The module that helpers come from
    #[arg(long, value_name = "NAME", default_value = "vue", hide_short_help = true)]
    runtime_module_name: String,
    /// The module that server helpers come from
    #[arg(
        long,
        value_name = "NAME",
        default_value = "vue/server-renderer",
        hide_short_help = true
    )]
    ssr_runtime_module_name: String,
    /// The global that helpers come from in function mode
    #[arg(long, value_name = "NAME", default_value = "Vue", hide_short_help = true)]
    runtime_global_name: String,
    /// The object of style variables that server code puts on root elements
    #[arg(long, value_name = "OBJECT", hide_short_help = true)]
    ssr_css_vars: Option<String>,
}

impl Args {
    /// The options but for those that change how a template is read.
    pub fn options(&self) -> Options {
        let code = &self.code;
        let mut optimizations =
            if code.no_optimize { Optimizations::empty() } else { Optimizations::all() };
        for (optimization, is_off) in [
            (Optimizations::HOIST_STATIC, code.no_hoist_static),
            (Optimizations::CACHE_HANDLERS, code.no_cache_handlers || code.no_prefix_identifiers),
            (Optimizations::BLOCKS, code.no_blocks),
            (Optimizations::PATCH_FLAGS, code.no_patch_flags),
            (Optimizations::STABLE_SLOTS, code.no_stable_slots),
        ] {
            if is_off {
                optimizations.remove(optimization);
            }
        }
        let usual_mode = if code.no_prefix_identifiers { Mode::Function } else { Mode::Module };
        Options {
            ssr: self.emit == Emit::Ssr,
            source_map: self.source_map,
            mode: code.mode.unwrap_or(usual_mode),
            prefix_identifiers: !code.no_prefix_identifiers,
            optimizations,
            exact: code.exact,
            slot_key_as_prop: code.slot_key_as_prop,
            inline: code.inline,
            scope_id: code.scope_id.clone(),
            slotted: !code.no_slotted,
            filename: code.filename.clone(),
            hmr: code.hmr,
            optimize_imports: code.optimize_imports,
            runtime_module_name: code.runtime_module_name.clone(),
            ssr_runtime_module_name: code.ssr_runtime_module_name.clone(),
            runtime_global_name: code.runtime_global_name.clone(),
            ssr_css_vars: code.ssr_css_vars.clone(),
            is_ts: self.template.ts,
            ..Options::default()
        }
    }
}
