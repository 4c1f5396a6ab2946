//! The real components of a scenario.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use blocktree_runtime::Location;

use crate::Scenario;
use crate::invent::{Member, SUBJECT, component_name};
use crate::message::Label;
use crate::scenario::{Component, IN_SCRIPT, STEP};
use crate::summary::{Form, ScriptText};
use crate::workspace::{ComponentFile, Tag, names_in};

/// The most real components in one scenario, and how far below a row they are looked for.
const MAX_FILES: usize = 24;
const MAX_DEPTH: usize = 3;

type Load<'l> = &'l dyn Fn(&Path) -> Option<Arc<ComponentFile>>;

/// A component with some of its callers and its descendants. Each uses only those after it.
pub(crate) struct ComponentTree {
    pub files: Vec<Arc<ComponentFile>>,
    /// The position of the component under check. Those before it are its callers, from the outside in.
    pub subject: usize,
    /// Whether it runs by itself. Otherwise its scripts have only what holds in every state.
    is_live: bool,
    /// The declarations that cannot be evaluated, each after the position of its file.
    failed: Vec<(usize, usize)>,
}

/// Moves the descendants of `file` from `rest` to `sorted`, and then adds `file`.
fn children_first(
    file: Arc<ComponentFile>,
    rest: &mut Vec<Arc<ComponentFile>>,
    sorted: &mut Vec<Arc<ComponentFile>>,
) {
    while let Some(at) = rest.iter().position(|child| file.tags_of(child).next().is_some()) {
        children_first(rest.remove(at), rest, sorted);
    }
    sorted.push(file);
}

impl ComponentTree {
    /// For a tour of invented states.
    pub fn alone(file: Arc<ComponentFile>) -> Self {
        Self { files: vec![file], subject: 0, is_live: false, failed: Vec::new() }
    }

    /// The same with all the descendants that there is room for. Those in the rows of its lists are found first.
    pub fn whole(file: Arc<ComponentFile>, load: Load<'_>) -> Self {
        let mut tree = Self::alone(file.clone());
        let is_in_row = |tag: &&Tag| {
            file.structure.lists.iter().any(|list| list.range.contains(&tag.range.start))
        };
        let (rows, others): (Vec<_>, Vec<_>) = file.structure.tags.iter().partition(is_in_row);
        for tags in [rows, others] {
            let mut next = tree.files.len();
            tags.iter().filter_map(|tag| load(tag.file.as_ref()?)).for_each(|it| tree.add(it));
            while let Some(parent) = tree.files.get(next).cloned() {
                parent
                    .structure
                    .tags
                    .iter()
                    .filter_map(|tag| load(tag.file.as_ref()?))
                    .for_each(|it| tree.add(it));
                next += 1;
            }
        }
        let mut sorted = Vec::new();
        children_first(file, &mut tree.files.split_off(1), &mut sorted);
        sorted.reverse();
        Self { files: sorted, ..tree }
    }

    /// For the last of a chain of callers, with the children that can decide whether it goes wrong.
    pub fn around(chain: Vec<Arc<ComponentFile>>, load: Load<'_>) -> Self {
        let subject = chain[chain.len() - 1].clone();
        let mut tree =
            Self { subject: chain.len() - 1, files: chain, is_live: true, failed: Vec::new() };
        let lists = || subject.structure.lists.iter().filter(|list| list.is_positional);
        let is_in = |outer: &Range<usize>, tag: &Tag| outer.contains(&tag.range.start);
        for tag in
            subject.structure.tags.iter().filter(|tag| lists().any(|it| is_in(&it.range, tag)))
        {
            tree.add_if_stateful(tag, load, 0);
        }
        if let Some(caller) = tree.subject.checked_sub(1).map(|at| tree.files[at].clone())
            && lists().any(|list| list.has_outlet)
        {
            let (tags, uses) = (&caller.structure.tags, Vec::from_iter(caller.tags_of(&subject)));
            for tag in tags.iter().filter(|tag| uses.iter().any(|it| is_in(&it.range, tag))) {
                tree.add_if_stateful(tag, load, 0);
            }
        }
        tree
    }

    fn add(&mut self, file: Arc<ComponentFile>) {
        if self.files.len() < MAX_FILES && self.files.iter().all(|it| it.path != file.path) {
            self.files.push(file);
        }
    }

    /// Adds the component of `tag` if it remembers anything, itself or at any depth.
    fn add_if_stateful(&mut self, tag: &Tag, load: Load<'_>, depth: usize) -> bool {
        let Some(file) = tag.file.as_deref().filter(|_| depth <= MAX_DEPTH).and_then(load) else {
            return false;
        };
        let count = self.files.len();
        self.add(file.clone());
        if self.files.len() == count {
            return self.files[self.subject + 1..].iter().any(|it| it.path == file.path);
        }
        let children =
            file.structure.tags.iter().filter(|tag| self.add_if_stateful(tag, load, depth + 1));
        let is_stateful = children.count() > 0 || file.holds_state();
        self.files.truncate(if is_stateful { usize::MAX } else { count });
        is_stateful
    }

    /// Whether the subject has anything that the search looks at.
    pub fn may_go_wrong(&self) -> bool {
        let ComponentFile { summary, structure, .. } = &*self.files[self.subject];
        let has_own_data = self.files[..=self.subject].iter().any(|file| file.summary.has_list);
        let has_real_rows = self.files.len() > self.subject + 1;
        summary.declarations.iter().any(|it| it.suspect.is_some())
            || structure.lists.iter().any(|list| match list.is_positional {
                true => list.has_controls || list.has_outlet || has_real_rows,
                false => list.may_edit_key || (has_own_data && (!list.has_id || summary.has_list)),
            })
            || !structure.caches.is_empty()
            || structure.teleport_targets.iter().any(|target| target != "body")
            || structure.has_bound_ref
            || (structure.has_spread && summary.changes_in_place)
    }

    pub fn is_ts(&self) -> bool {
        self.files.iter().any(|file| file.is_ts)
    }

    /// The name of each file in a scenario.
    pub fn names(&self) -> Vec<String> {
        let mut names = vec![SUBJECT.to_owned()];
        for file in &self.files[1..] {
            let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
            let stem = stem.replace(|c: char| !c.is_alphanumeric(), "-");
            let name = format!("{stem}.vue");
            names.push(if names.contains(&name) {
                format!("{stem}{}.vue", names.len())
            } else {
                name
            });
        }
        names
    }

    /// The script of each file. `is_suspect` picks the subject's declarations that are held to their author's meaning.
    pub fn scripts(&self, is_suspect: impl Fn(usize) -> bool) -> Vec<ScriptText> {
        let names = self.names();
        let script = |(at, file): (usize, &Arc<ComponentFile>)| {
            let mut script = file.summary.script(|index, declaration| {
                match self.failed.contains(&(at, index)) {
                    has_failed if !self.is_live && (has_failed || !declaration.is_timeless) => {
                        Form::Omitted
                    }
                    true => Form::Fallback,
                    false if at == self.subject && self.is_live && is_suspect(index) => {
                        Form::Suspect
                    }
                    false => Form::Usual,
                }
            });
            for (child, name) in self.files.iter().zip(&names).skip(at + 1) {
                let mut tags =
                    Vec::from_iter(file.tags_of(child).map(|tag| component_name(&tag.name)));
                tags.retain(|tag| tag.chars().all(char::is_alphanumeric));
                tags.sort_unstable();
                tags.dedup();
                script
                    .text
                    .extend(tags.iter().map(|tag| format!("{tag} = $component('{name}');\n")));
            }
            // The lanes may mount a child at different steps, and it has to fetch the same data in each.
            if at > 0 && script.text.contains(STEP) {
                script.text += &format!("{STEP} = undefined;\n");
            }
            script
        };
        self.files.iter().enumerate().map(script).collect()
    }

    pub fn members<'m>(&'m self, names: &'m [String], scripts: &[ScriptText]) -> Vec<Member<'m>> {
        let all = self.files.iter().zip(names).zip(scripts).enumerate();
        let member = |(at, ((file, name), script)): (
            usize,
            ((&'m Arc<ComponentFile>, &'m String), &ScriptText),
        )| {
            // Only a component with a script has keys of its own in the state.
            let script = (at > 0 || !script.text.is_empty()).then(|| script.text.clone());
            Member {
                name,
                component: Component { script, ..file.definition.clone() },
                types: Some(&file.summary.types),
            }
        };
        all.map(member).collect()
    }

    /// The position of the file that a location in `scenario` lies in.
    pub fn file_at(&self, scenario: &Scenario, location: Location) -> Option<usize> {
        let name = scenario.component_name(location.template & !IN_SCRIPT)?;
        self.names().iter().position(|own| own == name)
    }

    /// What a message underlines for a location in the file at `at`.
    pub fn label(&self, at: usize, location: Location, scripts: &[ScriptText]) -> Option<Label> {
        let script = (location.template & IN_SCRIPT != 0).then(|| &scripts[at]);
        Some(self.label_range(
            at,
            self.files[at].locate(location.start as usize..location.end as usize, script)?,
        ))
    }

    pub fn label_range(&self, at: usize, range: Range<usize>) -> Label {
        Label { file: (at != self.subject).then(|| self.files[at].source.clone()), ..range.into() }
    }

    /// Does without the code at `location` in the file at `at`, which has failed. Tells whether that changes anything.
    pub fn give_up(&mut self, at: usize, location: Location, scripts: &[ScriptText]) -> bool {
        let (file, start) = (&self.files[at], location.start as usize);
        let index = if location.template & IN_SCRIPT != 0 {
            scripts[at].declaration_at(start)
        } else {
            // The value that the template counts on is given to that name by code that is not read.
            let code =
                file.definition.template.get(start..location.end as usize).filter(|_| self.is_live);
            let name = code.and_then(|code| names_in(code).next());
            file.summary.declarations.iter().position(|it| Some(&*it.name) == name)
        };
        let index = index.filter(|&index| !self.failed.contains(&(at, index)));
        // Without its watcher a child would seem to go stale, so it becomes a stand-in.
        let is_vital =
            index.is_none_or(|index| self.files[at].summary.declarations[index].is_watcher);
        if at > self.subject && is_vital {
            self.files.remove(at);
            self.failed.retain(|&(file, _)| file < at);
            return true;
        }
        // A tour can still do with invented values for all that is computed.
        let declarations = self.files[at].summary.declarations.iter().enumerate();
        let computed =
            declarations.filter(|(_, it)| it.is_computed && index.is_none() && !self.is_live);
        let (count, new) = (self.failed.len(), computed.map(|(index, _)| index).chain(index));
        self.failed.extend(Vec::from_iter(
            new.map(|index| (at, index)).filter(|it| !self.failed.contains(it)),
        ));
        self.failed.len() > count
    }

    /// Whether something in a caller has been replaced by an invented function of what it reads.
    pub fn has_invented_link(&self) -> bool {
        self.failed.iter().any(|&(at, index)| {
            at < self.subject && self.files[at].summary.declarations[index].is_computed
        })
    }
}
