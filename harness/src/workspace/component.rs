//! One `.vue` file, as much of it as a scenario needs.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use blocktree_compiler::script::Script;
use blocktree_compiler::{Arena, BindingType, Options, sfc};
use serde_json::Value as Json;

use super::markup::{List, Markup, Structure, Tag};
use crate::message::{Message, SourceFile};
use crate::project::Resolver;
use crate::scenario::{Component, IN_SCRIPT};
use crate::summary::{ScriptText, Summary};
use crate::{Location, TemplateOptions};
use blocktree_compiler::shared::camelize;

/// A component of a project.
pub struct ComponentFile {
    /// Its canonical path.
    pub(crate) path: PathBuf,
    pub(crate) source: Arc<SourceFile>,
    pub(crate) template: Range<usize>,
    pub(crate) is_ts: bool,
    /// Its template, its options, its props and its events.
    pub(crate) definition: Component,

    /// Whether it declares no event beyond those.
    pub(crate) has_all_emits: bool,
    pub(crate) summary: Summary,
    pub(crate) structure: Structure,
}

impl ComponentFile {
    pub(super) fn new(
        resolver: &Resolver,
        path: &Path,
        text: &str,
        given: Option<&Arc<TemplateOptions>>,
    ) -> Result<Self, Vec<Message>> {
        let arena = Arena::new();
        let file = sfc::read(&arena, text);
        let errors = |all: &[blocktree_compiler::Diagnostic]| {
            let errors = Vec::from_iter(all.iter().filter(|it| it.is_error()).map(Message::from));
            if errors.is_empty() { Ok(()) } else { Err(errors) }
        };
        errors(&file.diagnostics)?;
        let Some(block) = &file.template else { return Err(Vec::new()) };
        let script = resolver.analyze(&arena, &file, path);
        errors(&script.diagnostics)?;

        let mut options = given.map(|it| TemplateOptions::clone(it)).unwrap_or_default();
        options.v_pre |= block.is_v_pre;
        let is_ts = file.is_typescript();
        let for_parser = options.over(Options { is_ts, ..Options::default() });
        let root = blocktree_compiler::parse(&arena, block.content, &for_parser);
        let mut markup = Markup::new(&arena, block.content, &root.children);
        let summary = Summary::new(&script, text, &markup, resolver);
        for tag in &mut markup.structure.tags {
            tag.file = resolver.component(&script, &tag.name);
        }
        if options.binding_metadata.is_none()
            && let Some(bindings) = bindings_json(&script)
        {
            (options.binding_metadata, options.inline) =
                (bindings.try_into().ok(), script.setup.is_some());
        }
        let definition = Component {
            template: block.content.into(),
            options: Some(Arc::new(options)).filter(|it| !it.is_empty()),
            props: script.props.iter().map(|prop| prop.name.clone()).collect(),
            emits: script.emits.clone(),
            inherit_attrs: (!script.inherit_attrs).then_some(false),
            ..Component::default()
        };
        let path = script.module.path.clone();
        let shown =
            std::env::current_dir().ok().and_then(|folder| pathdiff::diff_paths(&path, folder));
        let source = SourceFile {
            path: shown.as_ref().unwrap_or(&path).to_string_lossy().into(),
            text: text.into(),
        };
        let template = block.offset as usize..block.offset as usize + block.content.len();
        Ok(Self {
            path,
            template,
            is_ts,
            definition,
            has_all_emits: script.has_all_emits,
            summary,
            structure: markup.structure,
            source: source.into(),
        })
    }

    /// The bytes of the file that a range of its template stands for, or else of this form of its script.
    pub(crate) fn locate(
        &self,
        range: Range<usize>,
        script: Option<&ScriptText>,
    ) -> Option<Range<usize>> {
        match script {
            Some(script) => self.summary.locate(script, range),
            None => Some(self.template.start + range.start..self.template.start + range.end),
        }
    }

    /// Its uses of `child`.
    pub(crate) fn tags_of<'t>(&'t self, child: &'t Self) -> impl Iterator<Item = &'t Tag> {
        self.structure.tags.iter().filter(|tag| tag.file.as_ref() == Some(&child.path))
    }

    /// The `v-for` whose element is at `location` in its template.
    pub(crate) fn list_at(&self, location: Location) -> Option<&List> {
        self.structure.lists.iter().find(|list| {
            list.range.start == location.start as usize && location.template & IN_SCRIPT == 0
        })
    }

    pub(crate) fn has_prop(&self, name: &str) -> bool {
        self.definition.props.iter().any(|prop| camelize(prop) == name)
    }

    /// Whether an instance of it remembers anything by itself.
    pub(crate) fn holds_state(&self) -> bool {
        self.summary.holds_state || self.structure.has_controls
    }
}

/// `compileScript`'s `bindings`, in the order of their names.
fn bindings_json(script: &Script<'_>) -> Option<Json> {
    let metadata = script.bindings.as_ref()?;
    let mut all = Vec::from_iter(&metadata.bindings);
    all.sort_unstable_by_key(|&(name, _)| name);
    let mut json =
        Json::from_iter(all.iter().map(|(name, binding)| (name.as_str(), binding.name())));
    for (name, binding) in all {
        if let BindingType::PropsAliased(prop) = binding {
            json["__propsAliases"][name] = prop.as_str().into();
        }
    }
    if metadata.is_plain_script {
        json["__isScriptSetup"] = false.into();
    }
    Some(json)
}
