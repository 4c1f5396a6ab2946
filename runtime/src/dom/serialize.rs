//! Nodes as HTML.

use blocktree_compiler::shared::is_void_tag;

use super::{Dom, NodeKind};
use crate::{Namespace, NodeId, limits};

impl Dom<'_> {
    /// The app's `innerHTML`, followed by the `outerHTML` of each Teleport target that holds anything.
    ///
    /// The body comes last, with only what was teleported to it.
    pub fn page_html(&self) -> String {
        let mut html = String::new();
        self.write_children(&mut html, self.app());
        for target in self.containers().skip(1) {
            self.write_unless_empty(&mut html, target, self.children(target));
        }
        let teleported =
            self.children(self.body()).filter(|node| node.index() > self.container_count);
        self.write_unless_empty(&mut html, self.body(), teleported);
        html
    }

    /// Reads `outerHTML`.
    pub fn outer_html(&self, node: NodeId) -> String {
        let mut html = String::new();
        self.write(&mut html, node);
        html
    }

    /// An element's start tag.
    pub fn start_tag(&self, element: NodeId) -> String {
        let mut html = String::new();
        self.write_start_tag(&mut html, element);
        html
    }

    fn write_unless_empty(
        &self,
        html: &mut String,
        target: NodeId,
        children: impl Iterator<Item = NodeId>,
    ) {
        let mut inner = String::new();
        children.for_each(|child| self.write(&mut inner, child));
        if !inner.is_empty() {
            self.write_start_tag(html, target);
            html.extend([&inner, "</", self.tag(target), ">"]);
        }
    }

    fn write(&self, html: &mut String, node: NodeId) {
        match self.kind(node) {
            NodeKind::Text(text)
                if self.node(node).parent.is_some_and(|parent| self.holds_raw_text(parent)) =>
            {
                html.push_str(text);
            }
            NodeKind::Text(text) => write_escaped(html, text, ['&', '\u{a0}', '<', '>']),
            NodeKind::Comment(text) => html.extend(["<!--", text, "-->"]),
            NodeKind::Element { tag, namespace } => {
                self.write_start_tag(html, node);
                let is_void =
                    is_void_tag(tag) || matches!(tag, "basefont" | "bgsound" | "frame" | "keygen");
                if !is_void || namespace != Namespace::Html {
                    limits::with_stack(|| self.write_children(html, node));
                    html.extend(["</", tag, ">"]);
                }
            }
        }
    }

    fn write_start_tag(&self, html: &mut String, element: NodeId) {
        html.extend(["<", self.tag(element)]);
        for (name, value) in self.attributes(element) {
            html.extend([" ", name, "=\""]);
            write_escaped(html, value, ['&', '\u{a0}', '"']);
            html.push('"');
        }
        html.push('>');
    }

    fn write_children(&self, html: &mut String, element: NodeId) {
        let holder = if self.is_html(element, "template") {
            self.existing_content(element)
        } else {
            Some(element)
        };
        holder
            .into_iter()
            .flat_map(|holder| self.children(holder))
            .for_each(|child| self.write(html, child));
    }

    fn holds_raw_text(&self, element: NodeId) -> bool {
        matches!(
            self.kind(element),
            NodeKind::Element {
                tag: "style" | "script" | "xmp" | "iframe" | "noembed" | "noframes" | "plaintext",
                namespace: Namespace::Html
            }
        )
    }
}

fn write_escaped<const N: usize>(html: &mut String, text: &str, special: [char; N]) {
    let mut written = 0;
    for (index, found) in text.match_indices(special) {
        let entity = match found {
            "&" => "&amp;",
            "<" => "&lt;",
            ">" => "&gt;",
            "\"" => "&quot;",
            _ => "&nbsp;",
        };
        html.extend([&text[written..index], entity]);
        written = index + found.len();
    }
    html.push_str(&text[written..]);
}
