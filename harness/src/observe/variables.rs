//! Watches the variables of scripts whose changes Vue does not notice.

use blocktree_runtime::js::{Value, describe};
use blocktree_runtime::{Instance, Location, Variable};

#[derive(Default)]
pub(crate) struct Variables<'a>(Vec<Watched<'a>>);

struct Watched<'a> {
    owner: &'a Instance<'a>,
    variable: &'a Variable<'a>,
    declaration: Location,
    /// Its value at a render, with its description then.
    rendered: (Value<'a>, String),
}

impl<'a> Variables<'a> {
    pub(super) fn note_render(&mut self, owner: &'a Instance<'a>) {
        let Some(setup) = owner.definition().setup() else { return };
        if owner.sub_tree().is_none() {
            for (variable, &(_, declaration)) in owner.variables().iter().zip(setup.variables) {
                if let Some(value) =
                    variable.value().filter(|it| variable.is_shallow() && !it.is_function())
                {
                    self.0.push(Watched {
                        owner,
                        variable,
                        declaration,
                        rendered: (value, describe(value)),
                    });
                }
            }
        }
        // A shallow ref does notice a new value.
        for watched in
            self.0.iter_mut().filter(|it| it.owner.uid() == owner.uid() && !it.variable.is_plain())
        {
            if let Some(value) = watched.variable.value().filter(|&it| it != watched.rendered.0) {
                watched.rendered = (value, describe(value));
            }
        }
    }

    /// The declarations of those that have changed unnoticed.
    pub fn changed(&self) -> impl Iterator<Item = Location> {
        let has_changed = |it: &&Watched| {
            !it.owner.is_unmounted()
                && it.variable.value().is_some_and(|now| describe(now) != it.rendered.1)
        };
        self.0.iter().filter(has_changed).map(|it| it.declaration)
    }
}
