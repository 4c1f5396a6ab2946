//! What can be told of a project's build from the text of its config file.

use std::path::{Path, PathBuf};

use blocktree_compiler::limits::{MAX_BRACKET_DEPTH, guard_javascript};
use oxc_ast::ast as js;
use oxc_ast_visit::{Visit, walk};
use oxc_span::SourceType;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::{Project, canonical, read};

pub(super) struct Config {
    /// The aliases that the config spells out.
    pub aliases: Vec<(String, PathBuf)>,
    /// `@` and its like, which a preset or some code may have set.
    pub usual_aliases: Vec<(String, PathBuf)>,
    /// A Nuxt app and then its layers. Another project has none.
    pub layers: Vec<Layer>,
    /// The options that each imported function is called with, by package.
    pub plugins: FxHashMap<String, Json>,
}

/// A folder with a `nuxt.config`.
pub(super) struct Layer {
    pub root: PathBuf,
    /// Nuxt's `srcDir`.
    pub sources: PathBuf,
    pub options: Json,
}

impl Config {
    pub fn read(project: &Project) -> Self {
        let root = &project.root;
        let names = ["nuxt.config", "vite.config", "vue.config", "quasar.config", "webpack.config"];
        let file = names.iter().find_map(|name| ConfigFile::read(root, name));
        let is_nuxt = file.as_ref().map_or(project.depends_on("nuxt"), |it| it.name == names[0]);
        let file = file.unwrap_or_default();
        let layers = if is_nuxt { layers(root, file.options) } else { Vec::new() };

        let sources = match layers.first() {
            Some(app) => app.sources.clone(),
            None => Some(root.join("src")).filter(|it| it.is_dir()).unwrap_or_else(|| root.clone()),
        };
        let usual = [("@", &sources), ("~", &sources), ("@@", root), ("~~", root)];
        let named = [("src", root.join("src")), ("#shared", root.join("shared"))];
        let mut usual_aliases =
            Vec::from_iter(usual.map(|(alias, path)| (alias.into(), path.clone())));
        usual_aliases.extend(named.map(|(alias, path)| (alias.into(), path)));
        if project.depends_on("quasar") {
            usual_aliases
                .extend(["components", "layouts", "pages"].map(|it| (it.into(), sources.join(it))));
        }
        let alias = |(alias, target): (String, String)| {
            (alias.trim_end_matches('/').into(), root.join(target.trim_start_matches('/')))
        };
        let aliases = file.aliases.into_iter().map(alias).collect();
        Self { aliases, usual_aliases, layers, plugins: file.plugins }
    }
}

impl Layer {
    fn new(root: &Path, options: Json) -> Self {
        let has_app =
            ["components", "pages", "app.vue"].iter().any(|it| root.join("app").join(it).exists());
        let sources = match options["srcDir"].as_str() {
            Some(folder) => canonical(&root.join(folder)),
            None if has_app => root.join("app"),
            None => root.into(),
        };
        Self { root: root.into(), sources, options }
    }
}

fn layers(root: &Path, options: Json) -> Vec<Layer> {
    let listed = list(&options["extends"]).iter().filter_map(Json::as_str).map(|it| root.join(it));
    let found = root.join("layers").read_dir().into_iter().flatten().flatten().map(|it| it.path());
    let mut folders = Vec::from_iter(found);
    folders.sort_by(|a, b| b.cmp(a));
    folders.extend(listed);
    let layer = |folder: &PathBuf| {
        Some(Layer::new(&canonical(folder), ConfigFile::read(folder, "nuxt.config")?.options))
    };
    [Layer::new(root, options)].into_iter().chain(folders.iter().filter_map(layer)).collect()
}

/// An option that takes one value or several.
pub(super) fn list(option: &Json) -> &[Json] {
    match option {
        Json::Array(items) => items,
        Json::Null => &[],
        single => std::slice::from_ref(single),
    }
}

#[derive(Default)]
struct ConfigFile {
    name: &'static str,
    /// The argument of `defineNuxtConfig`.
    options: Json,
    aliases: Vec<(String, String)>,
    plugins: FxHashMap<String, Json>,
    /// The package that each name is imported from.
    packages: FxHashMap<String, String>,
    constants: FxHashMap<String, String>,
}

impl ConfigFile {
    fn read(folder: &Path, name: &'static str) -> Option<Self> {
        let extensions = ["ts", "js", "mts", "mjs", "cjs"];
        let text = extensions.iter().find_map(|it| read(&folder.join(format!("{name}.{it}"))))?;
        let mut file = Self { name, ..Self::default() };
        let allocator = oxc_allocator::Allocator::default();
        let parser = oxc_parser::Parser::new(&allocator, &text, SourceType::ts());
        _ = guard_javascript(&text, MAX_BRACKET_DEPTH, || {
            file.visit_program(&parser.parse().program)
        });
        Some(file)
    }

    /// The parts of a value that are written out, and null for the others.
    fn data(&self, value: &js::Expression<'_>) -> Json {
        match value.get_inner_expression() {
            js::Expression::BooleanLiteral(it) => it.value.into(),
            js::Expression::ArrayExpression(it) => {
                it.elements.iter().filter_map(|it| Some(self.data(it.as_expression()?))).collect()
            }
            js::Expression::ObjectExpression(it) => {
                let properties = it.properties.iter().filter_map(|it| it.as_property());
                properties
                    .filter_map(|it| Some((it.key.static_name()?, self.data(&it.value))))
                    .collect()
            }
            other => self.text(other).into(),
        }
    }

    /// A string, or a path from the config's folder, as in `resolve(__dirname, 'src')` and
    /// `fileURLToPath(new URL('./src', import.meta.url))`.
    fn text(&self, value: &js::Expression<'_>) -> Option<String> {
        const MAX_BYTES: usize = 4096;
        let joined = |arguments: &[js::Argument<'_>]| {
            let parts = arguments.iter().map(|it| self.text(it.as_expression()?));
            Some(format!("./{}", parts.collect::<Option<Vec<_>>>()?.join("/")))
        };
        let text = match value.get_inner_expression() {
            js::Expression::StringLiteral(it) => it.value.to_string(),
            js::Expression::Identifier(it) if it.name == "__dirname" => ".".into(),
            js::Expression::Identifier(it) => self.constants.get(it.name.as_str())?.clone(),
            js::Expression::TemplateLiteral(it) => {
                let mut parts = it.expressions.iter().map(|it| self.text(it));
                let piece = |quasi: &js::TemplateElement<'_>| {
                    Some(
                        quasi.value.raw.to_string()
                            + &parts.next().unwrap_or(Some(String::new()))?,
                    )
                };
                it.quasis.iter().map(piece).collect::<Option<_>>()?
            }
            js::Expression::BinaryExpression(it) => self.text(&it.left)? + &self.text(&it.right)?,
            js::Expression::NewExpression(it) => joined(it.arguments.get(..1)?)?,
            js::Expression::CallExpression(it)
                if matches!(it.callee_name(), Some("dirname" | "cwd")) =>
            {
                ".".into()
            }
            js::Expression::CallExpression(it) => joined(&it.arguments)?,
            js::Expression::StaticMemberExpression(it) if it.property.name == "dirname" => {
                ".".into()
            }
            js::Expression::StaticMemberExpression(it) if it.property.name == "pathname" => {
                self.text(&it.object)?
            }
            _ => return None,
        };
        (text.len() <= MAX_BYTES).then_some(text)
    }

    fn add_aliases(&mut self, option: &js::Expression<'_>) {
        let pair =
            |alias: &str, target: &Json| Some((alias.to_owned(), target.as_str()?.to_owned()));
        match self.data(option) {
            Json::Object(all) => {
                self.aliases.extend(all.iter().filter_map(|(key, it)| pair(key, it)))
            }
            other => self.aliases.extend(
                list(&other).iter().filter_map(|it| pair(it["find"].as_str()?, &it["replacement"])),
            ),
        }
    }
}

impl<'a> Visit<'a> for ConfigFile {
    fn visit_import_declaration(&mut self, import: &js::ImportDeclaration<'a>) {
        let package = import.source.value.as_str().split('/').next().unwrap_or_default();
        for specifier in import.specifiers.iter().flatten() {
            if let js::ImportDeclarationSpecifier::ImportDefaultSpecifier(default) = specifier {
                self.packages.insert(default.local.name.to_string(), package.into());
            }
        }
    }

    fn visit_variable_declarator(&mut self, variable: &js::VariableDeclarator<'a>) {
        if let (Some(name), Some(value)) = (variable.id.get_identifier_name(), &variable.init) {
            if name == "alias" {
                self.add_aliases(value);
            }
            self.constants.extend(self.text(value).map(|text| (name.to_string(), text)));
        }
        walk::walk_variable_declarator(self, variable);
    }

    fn visit_object_property(&mut self, property: &js::ObjectProperty<'a>) {
        if property.key.is_specific_static_name("alias") {
            return self.add_aliases(&property.value);
        }
        walk::walk_object_property(self, property);
    }

    fn visit_call_expression(&mut self, call: &js::CallExpression<'a>) {
        if let js::Expression::Identifier(callee) = &call.callee {
            let first = call.arguments.first().and_then(js::Argument::as_expression);
            let options = || first.map(|options| self.data(options)).unwrap_or_default();
            if callee.name == "defineNuxtConfig" {
                self.options = options();
            } else if let Some(package) = self.packages.get(callee.name.as_str()) {
                self.plugins.insert(package.clone(), options());
            }
        }
        walk::walk_call_expression(self, call);
    }
}
