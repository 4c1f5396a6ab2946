//! Runs queued renders, and then the jobs that wait for the DOM.

use super::{PatchPaths, Place, Renderer, first_host_node};
use crate::component::Instance;
use crate::host::{DirectiveHook, Host};
use crate::vnode::VNode;
use crate::{Eval, IncidentKind};

/// Work that waits until all renders of an update are done.
pub(super) enum PostJob<'a> {
    Directives {
        vnode: &'a VNode<'a>,
        previous: Option<&'a VNode<'a>>,
        hook: DirectiveHook,
    },
    MountTeleport(&'a VNode<'a>, Place<'a>),
    /// A Transition's new child has entered.
    Entered(&'a Instance<'a>),
    /// A KeepAlive stores the child that it has just rendered.
    CacheSubTree(&'a Instance<'a>),
    ForgetNode(&'a VNode<'a>),
    /// `reader` read some `$slots` in this version of its render, and those have been replaced.
    CheckSlotsReader {
        reader: &'a Instance<'a>,
        version: u32,
    },
}

impl<'a, H: Host<'a>> Renderer<'a, H> {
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
                self.report_stuck_transitions();
                return Ok(());
            }
            for job in std::mem::take(&mut self.post_jobs) {
                self.run_post_job(job)?;
            }
        }
    }

    fn run_post_job(&mut self, job: PostJob<'a>) -> Eval<()> {
        match job {
            PostJob::Directives { vnode, previous, hook } => {
                self.invoke_directives(vnode, previous, hook)
                    .map_err(|failure| failure.within(vnode.site.location, vnode.el.get()))?;
            }
            PostJob::MountTeleport(vnode, place) => self.mount_deferred_teleport(vnode, place)?,
            PostJob::Entered(transition) => self.finish_delayed_leave(transition)?,
            PostJob::CacheSubTree(keep_alive) => self.cache_sub_tree(keep_alive),
            PostJob::ForgetNode(vnode) => vnode.el.set(None),
            PostJob::CheckSlotsReader { reader, version } => {
                if reader.version.get() == version && !reader.is_unmounted.get() {
                    let vnode = reader.vnode.get();
                    self.vm.report(
                        IncidentKind::StaleSlots,
                        vnode.site.location,
                        first_host_node(vnode),
                    );
                }
            }
        }
        Ok(())
    }
}
