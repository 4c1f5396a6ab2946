//! The repairs of `v-for`.

use super::keys::KnownKey;
use super::{dynamic_tag, uncached};
use crate::expression::{Access, Role};
use crate::ir::{Expr, Helper, PatchFlag, PatchFlags, RenderList, Repair, Tag, VNodeCall};
use crate::shared::is_simple_identifier;
use crate::transform::Context;

impl<'a> Context<'a> {
    /// Gives back what a constant source has taken from the rows of the fragment `list`.
    pub(super) fn repair_constant_loop(&mut self, list: &mut VNodeCall<'a>) {
        let Some(Expr::RenderList(rows)) = &mut list.children else { return };
        let (aliases, has_memo) = (rows.aliases, rows.memo.is_some());
        let is_alias = |name| {
            aliases.iter().flatten().any(|alias| alias.declared_names().any(|it| it == name))
        };
        let (key, row) = match uncached(&mut rows.body) {
            Expr::VNode(row) => (self.known_key(row.props.as_ref()), Some(row)),
            Expr::SlotOutlet(outlet) => (self.outlet_key(outlet), None),
            _ => return,
        };
        let can_move = matches!(key, KnownKey::Code(code) | KnownKey::Spread(code) if key.can_change()
            && code.identifiers.iter().any(|it| it.role.contains(Role::REFERENCE) && !(it.access() == Access::Unchanged && is_alias(it.name))));
        if let Some(row) = row {
            let is_built_in = matches!(
                row.tag,
                Tag::Component(Expr::Helper(
                    Helper::Teleport | Helper::Suspense | Helper::KeepAlive
                ))
            );
            if can_move || has_memo || is_built_in || dynamic_tag(row).is_some() {
                self.make_block(row, Repair::RowWithoutBlock);
            }
        }
        if can_move {
            (list.patch_flag, list.disable_tracking) = (PatchFlags::KEYED_FRAGMENT.into(), true);
            self.repaired(Repair::RowWithoutBlock, list.span);
        }
    }

    /// Keys the rows by their position, unless they have keys.
    pub(super) fn key_by_position(&mut self, list: &mut RenderList<'a>, repair: Repair) {
        let Expr::VNode(row) = uncached(&mut list.body) else { return };
        if !matches!(self.known_key(row.props.as_ref()), KnownKey::None) {
            return;
        }
        let position = list.aliases[1].get_or_insert_with(|| self.snippet("_position"));
        if is_simple_identifier(position.text) {
            let key = Expr::User(self.snippet(position.text));
            self.set_key(row, Some(key));
            self.repaired(repair, row.span);
        }
    }
}

/// Whether `vnode` is a stable fragment with a child that a block does not collect, and so does not hand its node.
pub(super) fn has_static_child(vnode: &mut VNodeCall<'_>) -> bool {
    let is_static = |child: &mut Expr<'_>| {
        let is_untracked = |flag: PatchFlag| (flag.bits() - PatchFlags::NEED_HYDRATION).is_empty();
        match uncached(child) {
            Expr::VNode(it) => {
                !it.is_block
                    && is_untracked(it.patch_flag)
                    && (!it.tag.is_component() || super::may_be_element(it))
            }
            Expr::Text(text) => is_untracked(text.patch_flag),
            other => matches!(other, Expr::Comment(_) | Expr::Static(_)),
        }
    };
    vnode.patch_flag.bits().contains(PatchFlags::STABLE_FRAGMENT)
        && match &mut vnode.children {
            Some(Expr::Array(children)) => children.iter_mut().any(is_static),
            Some(Expr::RenderList(list)) => is_static(&mut list.body),
            _ => false,
        }
}
