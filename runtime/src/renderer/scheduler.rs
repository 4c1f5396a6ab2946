//! Runs queued renders, and then the jobs that wait for the DOM.

use super::{PatchContext, PatchPaths, Renderer};
use crate::DirectiveHook;
use crate::component::Instance;
use crate::js::Value;
use crate::vnode::VNode;
use crate::{Eval, Failure};

/// Work that waits until all renders of an update are done.
pub(super) enum PostJob<'a> {
    Directives {
        vnode: &'a VNode<'a>,
        previous: Option<&'a VNode<'a>>,
        hook: DirectiveHook,
    },
    MountTeleport(&'a VNode<'a>, PatchContext<'a>),
    /// A Transition's new child has entered.
    Entered(&'a Instance<'a>),
    /// A KeepAlive stores the child that it has just rendered.
    CacheSubTree(&'a Instance<'a>),
    ForgetNode(&'a VNode<'a>),
    /// A function ref, a vnode hook or a Transition's hook.
    Hook(&'a VNode<'a>, Value<'a>),
}

impl<'a> Renderer<'a> {
    /// Works until nothing is queued.
    pub fn flush(&mut self) -> Eval<()> {
        loop {
            while let Some(instance) = self.vm.reactivity.next_job() {
                if instance.parent.is_some() {
                    self.paths |= PatchPaths::OWN_UPDATE;
                }
                let tag = instance.vnode.get();
                self.update_component(instance, None)
                    .map_err(|failure| failure.within(tag.site.location, tag.el.get()))?;
            }
            if self.post_jobs.is_empty() {
                return Ok(());
            }
            self.run_post_jobs()?;
        }
    }

    /// `flushPostFlushCbs`.
    pub fn run_post_jobs(&mut self) -> Eval<()> {
        self.vm.spend(self.post_jobs.len())?;
        std::mem::take(&mut self.post_jobs).into_iter().try_for_each(|job| self.run_post_job(job))
    }

    fn run_post_job(&mut self, job: PostJob<'a>) -> Eval<()> {
        match job {
            PostJob::Directives { vnode, previous, hook } => {
                self.invoke_directives(vnode, previous, hook)
                    .map_err(|failure| failure.within(vnode.site.location, vnode.el.get()))?;
            }
            PostJob::MountTeleport(vnode, context) => {
                self.mount_deferred_teleport(vnode, context)?
            }
            PostJob::Entered(transition) => self.finish_delayed_leave(transition)?,
            PostJob::CacheSubTree(keep_alive) => self.cache_sub_tree(keep_alive),
            PostJob::ForgetNode(vnode) => vnode.el.set(None),
            PostJob::Hook(vnode, hook)
                if self.vm.owns_state && !self.vm.has_donors && vnode.reference() == Some(hook) =>
            {
                self.vm.acting(|| self.vm.call_handlers(hook, &[Value::Opaque(&"element")]))?;
            }
            PostJob::Hook(..) if self.vm.ignores_hooks => {}
            PostJob::Hook(vnode, hook) => {
                let location = vnode.site.location;
                if self
                    .vm
                    .probe(hook, &mut Default::default())
                    .map_err(|failure| failure.at(location))?
                    .changes_page
                {
                    let what = "a function ref or a hook that changes what the page shows";
                    return Err(Failure::unsupported(what).at(location));
                }
            }
        }
        Ok(())
    }
}
