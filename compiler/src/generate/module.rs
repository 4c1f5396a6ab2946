//! What stands around the render function's result: imports, hoists, the signature and assets.

use super::Printer;
use crate::Mode;
use crate::ir::{Asset, AssetKind, Helper, Program};

/// The helpers that hoists can call, which must be in scope outside a `with` block.
const HOISTABLE: [Helper; 5] = [
    Helper::CreateVNode,
    Helper::CreateElementVNode,
    Helper::CreateCommentVNode,
    Helper::CreateTextVNode,
    Helper::CreateStaticVNode,
];

fn helpers(program: &Program<'_>, of_server: bool) -> Option<impl Iterator<Item = Helper> + Clone> {
    let helpers = program.helpers.iter().copied().filter(move |it| it.is_server() == of_server);
    helpers.clone().next().map(|_| helpers)
}

impl Printer<'_> {
    pub(super) fn preamble(&mut self, program: &Program<'_>) {
        let is_module = self.options.mode == Mode::Module;
        if let Some(helpers) = helpers(program, false) {
            if is_module {
                self.import(helpers)
            } else {
                self.destructure_runtime(helpers, program)
            }
        }
        if let Some(helpers) = helpers(program, true) {
            let module = &self.options.ssr_runtime_module_name;
            if is_module {
                self.imports(helpers);
                self.out.extend([" } from \"", module, "\"\n"]);
            } else {
                self.aliases(helpers);
                self.out.extend([" } = require(\"", module, "\")\n"]);
            }
        }
        for (index, path) in program.asset_paths.iter().enumerate() {
            self.push("import _imports_");
            self.number(index);
            self.out.extend([" from '", path, "'\n"]);
        }
        self.push_if(!program.asset_paths.is_empty(), "\n");
        self.hoists(program);
        self.newline();
        self.push_if(!is_module, "return ");
        self.push_if(is_module && !self.options.inline, "export ");
    }

    /// `import { name as _name`
    fn imports(&mut self, helpers: impl Iterator<Item = Helper>) {
        self.push("import { ");
        self.separated(helpers, ", ", |this, helper| this.push(helper.import()));
    }

    /// `const { name: _name`
    fn aliases(&mut self, helpers: impl Iterator<Item = Helper>) {
        self.push("const { ");
        self.separated(helpers, ", ", |this, it| this.out.extend([it.name(), ": _", it.name()]));
    }

    fn import(&mut self, helpers: impl Iterator<Item = Helper> + Clone) {
        let options = self.options;
        if options.optimize_imports {
            self.push("import { ");
            self.separated(helpers.clone(), ", ", |this, helper| this.push(helper.name()));
        } else {
            self.imports(helpers.clone());
        }
        self.push(" } from ");
        self.string(&options.runtime_module_name);
        self.push("\n");
        if options.optimize_imports {
            self.push("\n// Binding optimization for webpack code-split\nconst ");
            self.separated(helpers, ", ", |this, it| {
                this.out.extend(["_", it.name(), " = ", it.name()])
            });
            self.push("\n");
        }
    }

    fn destructure_runtime(
        &mut self,
        helpers: impl Iterator<Item = Helper>,
        program: &Program<'_>,
    ) {
        let options = self.options;
        if options.prefixes() {
            self.aliases(helpers);
            self.push(" } = ");
        } else {
            self.push("const _Vue = ");
        }
        if options.ssr {
            self.push("require(");
            self.string(&options.runtime_module_name);
            self.push(")\n");
        } else {
            self.out.extend([&options.runtime_global_name, "\n"]);
        }
        if !options.prefixes() && !program.hoists.is_empty() {
            self.aliases(HOISTABLE.into_iter().filter(|it| program.helpers.contains(it)));
            self.push(" } = _Vue\n");
        }
    }

    fn hoists(&mut self, program: &Program<'_>) {
        self.push_if(!program.hoists.is_empty(), "\n");
        self.is_pure = true;
        for (index, hoist) in program.hoists.iter().enumerate() {
            self.push("const _hoisted_");
            self.number(index + 1);
            self.push(" = ");
            self.expression(hoist);
            self.push("\n");
        }
        self.is_pure = false;
    }

    pub(super) fn render_function(&mut self, program: &Program<'_>) {
        self.signature();
        self.braces(|this| {
            if this.options.prefixes() {
                return this.body(program);
            }
            this.push("with (_ctx) ");
            this.braces(|this| {
                if let Some(helpers) = helpers(program, false) {
                    this.aliases(helpers);
                    this.push(" } = _Vue\n");
                    this.newline();
                }
                this.body(program);
            });
        });
    }

    fn signature(&mut self) {
        let options = self.options;
        let (opening, own): (_, &[_]) = match options.ssr {
            true => ("function ssrRender(", &["_ctx", "_push", "_parent", "_attrs"]),
            false => ("function render(", &["_ctx", "_cache"]),
        };
        let has_bindings = options.binding_metadata.is_some() && !options.inline;
        let bindings: &[_] =
            if has_bindings { &["$props", "$setup", "$data", "$options"] } else { &[] };
        self.push(if options.inline { "(" } else { opening });
        self.separated(
            own.iter().chain(bindings),
            if options.is_ts { "," } else { ", " },
            |this, name| {
                this.push(name);
                this.push_if(options.is_ts, ": any");
            },
        );
        self.push(if options.inline { ") => " } else { ") " });
    }

    fn body(&mut self, program: &Program<'_>) {
        let of_kind = |kind| program.assets.iter().filter(move |asset| asset.kind == kind);
        let mut has_lines = false;
        for asset in of_kind(AssetKind::Component).chain(of_kind(AssetKind::Directive)) {
            if std::mem::replace(&mut has_lines, true) {
                self.newline();
            }
            self.resolve(asset);
        }
        // Vue forgets to resolve the filters of server code.
        let has_filters = of_kind(AssetKind::Filter).next().is_some() && !self.options.ssr;
        for filter in of_kind(AssetKind::Filter).filter(|_| has_filters) {
            self.newline();
            self.resolve(filter);
        }
        if has_filters || (has_lines && program.temps > 0) {
            self.newline();
        }
        for temp in 0..program.temps {
            self.push(if temp == 0 { "let _temp" } else { ", _temp" });
            self.number(temp);
        }
        if has_lines || program.temps > 0 {
            self.push("\n");
            self.newline();
        }
        self.push_if(!self.options.ssr, "return ");
        self.expression(&program.body);
    }

    fn resolve(&mut self, asset: &Asset<'_>) {
        self.push("const ");
        asset.push_variable(&mut self.out);
        self.push(" = ");
        self.open_call(asset.kind.resolver());
        self.string(asset.name);
        self.push(if asset.maybe_self { ", true)" } else { ")" });
        self.push_if(self.options.is_ts, "!");
    }
}
