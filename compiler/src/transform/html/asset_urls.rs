//! Turns the URLs in `src`, `srcset` and their like into imports, so that a bundler sees the files.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, percent_decode_str, utf8_percent_encode};

use crate::ast::{Attribute, Directive, Node, Prop};
use crate::expression::Expression;
use crate::ir::{ConstantType, Expr};
use crate::shared::{js_trim, push_json_string};
use crate::transform::{Context, NodeTransform, Place, Step};
use crate::{AssetUrls, Mode, Optimizations};

pub struct ImportAssets;

impl NodeTransform for ImportAssets {
    #[inline]
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let options = context.options;
        let settings = options.asset_urls.as_ref().filter(|_| options.mode == Mode::Module);
        let (Node::Element(element), Some(settings)) = (node, settings) else {
            return Step::Continue;
        };
        let tag = element.tag;
        // Imports are numbered as Vue finds them: single URLs first.
        for is_set in [false, true] {
            for prop in &mut element.props {
                let Prop::Attribute(attribute @ &Attribute { name, value: Some(url), .. }) = *prop
                else {
                    continue;
                };
                let mut rewriter = Rewriter { settings, attribute, context };
                let rewritten = match is_set {
                    false if settings.holds_url(tag, name) => rewriter.url(tag, url),
                    true if name == "srcset" && matches!(tag, "img" | "source") => {
                        rewriter.srcset(url)
                    }
                    _ => None,
                };
                *prop = rewritten.unwrap_or(*prop);
            }
        }
        Step::Continue
    }
}

impl AssetUrls {
    fn holds_url(&self, tag: &str, attribute: &str) -> bool {
        match &self.tags {
            Some(tags) => {
                [tag, "*"].iter().filter_map(|&it| tags.get(it)).flatten().any(|it| it == attribute)
            }
            None => {
                is_resource(tag, attribute)
                    || matches!((tag, attribute), ("image" | "use", "xlink:href" | "href"))
            }
        }
    }

    fn covers(&self, url: &str) -> bool {
        let is_external = ["//", "http://", "https://"].iter().any(|start| url.starts_with(start));
        !is_external
            && !is_data(url)
            && (self.include_absolute || url.starts_with(['.', '~', '@', '#']))
    }

    /// Where a URL that starts with a dot is served, if there is a base.
    fn served_at(&self, url: &str) -> Option<String> {
        let base = self.base.as_deref().filter(|base| !base.is_empty() && url.starts_with('.'))?;
        let (origin, folder) = split_origin(base);
        let (path, suffix) = split_at_any(url, &['?', '#']);
        let folder = split_at_any(folder, &['?', '#']).0;
        let is_absolute = folder.is_empty() || folder.starts_with('/');
        let mut names = Vec::new();
        for name in folder.split('/').chain(path.split('/')) {
            match name {
                "" | "." => {}
                ".." if is_absolute || names.last().is_some_and(|&last| last != "..") => {
                    names.pop();
                }
                _ => names.push(name),
            }
        }
        names.extend(path.ends_with('/').then_some(""));
        Some([origin, if is_absolute { "/" } else { "" }, &names.join("/"), suffix].concat())
    }
}

/// Here `#name` is a subpath import. Elsewhere it points into the page.
fn is_resource(tag: &str, attribute: &str) -> bool {
    matches!((tag, attribute), ("video", "src" | "poster") | ("source" | "img", "src"))
}

fn is_data(url: &str) -> bool {
    js_trim(url).get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

fn split_at_any<'t>(text: &'t str, starts: &[char]) -> (&'t str, &'t str) {
    text.split_at(text.find(starts).unwrap_or(text.len()))
}

/// The scheme and the host, and the rest.
fn split_origin(url: &str) -> (&str, &str) {
    let rest = url.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || ".+-".contains(it));
    let host = match rest.strip_prefix(':').filter(|_| rest.len() < url.len()) {
        Some(after) => after.strip_prefix("//").unwrap_or(after),
        None => match url.strip_prefix("//") {
            Some(host) => host,
            None => return ("", url),
        },
    };
    url.split_at(url.len() - split_at_any(host, &['/', '?', '#']).1.len())
}

/// The path, query and fragment, as Node's `url.parse` gives them.
fn normalized(url: &str) -> String {
    const UNSAFE: &AsciiSet = &AsciiSet::EMPTY
        .add(b'\t')
        .add(b'\n')
        .add(b'\r')
        .add(b' ')
        .add(b'"')
        .add(b'\'')
        .add(b'<')
        .add(b'>')
        .add(b'\\')
        .add(b'^')
        .add(b'`')
        .add(b'{')
        .add(b'|')
        .add(b'}');
    let url = url.strip_prefix("~/").or(url.strip_prefix('~')).unwrap_or(url);
    let (path, suffix) = split_at_any(js_trim(url), &['?', '#']);
    let url = path.replace('\\', "/") + suffix;
    let escaped = |piece| match piece {
        _ if str::is_ascii(piece) => Cow::from(utf8_percent_encode(piece, UNSAFE)),
        _ => piece.into(),
    };
    let url = split_origin(&url).1;
    url.char_indices().map(|(at, it)| escaped(&url[at..at + it.len_utf8()])).collect()
}

/// The URL and the descriptor of each image.
fn candidates(srcset: &str) -> Vec<(String, String)> {
    let mut all = Vec::<(String, String)>::new();
    let mut follows_data = false;
    for candidate in srcset.split(',') {
        let mut words = js_trim(candidate).split(' ').filter(|word| !word.is_empty());
        let [mut url, descriptor] =
            [words.next(), words.next()].map(|it| it.unwrap_or_default().to_owned());
        // A data URL holds a comma itself.
        if follows_data && let Some((start, _)) = all.pop() {
            url = format!("{start},{url}");
        }
        follows_data = !follows_data && is_data(&url);
        all.push((url, if descriptor.is_empty() { descriptor } else { format!(" {descriptor}") }));
    }
    all
}

struct Rewriter<'r, 'a> {
    settings: &'a AssetUrls,
    attribute: &'a Attribute<'a>,
    context: &'r mut Context<'a>,
}

impl<'a> Rewriter<'_, 'a> {
    fn url(&mut self, tag: &str, url: &str) -> Option<Prop<'a>> {
        let is_in_page =
            url == "#" || (url.starts_with('#') && !is_resource(tag, self.attribute.name));
        if is_in_page || !self.settings.covers(url) {
            return None;
        }
        let parsed = normalized(url);
        if let Some(served) = self.settings.served_at(&parsed).filter(|_| url.starts_with('.')) {
            return Some(self.plain(served));
        }
        let (code, has_fragment) = self.import(&parsed);
        let mut value = self.constant(code, ConstantType::CanStringify);
        if has_fragment && self.hoists() {
            value = match self.context.hoisted_urls.get(value.text) {
                Some(&name) => self.constant(name.into(), ConstantType::CanStringify),
                None => {
                    let name = self.hoist(value, ConstantType::CanCache);
                    self.context.hoisted_urls.insert(value.text, name.text);
                    name
                }
            };
        }
        Some(self.bound(value))
    }

    fn srcset(&mut self, srcset: &str) -> Option<Prop<'a>> {
        let settings = self.settings;
        let is_covered = |url: &str| !url.is_empty() && settings.covers(url);
        let mut images = candidates(srcset);
        images.iter().find(|(url, _)| is_covered(url))?;
        let needs_import =
            images.iter().any(|(url, _)| is_covered(url) && settings.served_at(url).is_none());
        for (url, _) in &mut images {
            settings.served_at(url).into_iter().for_each(|served| *url = served);
        }
        if !needs_import {
            let images =
                Vec::from_iter(images.into_iter().map(|(url, descriptor)| url + &descriptor));
            return Some(self.plain(images.join(", ")));
        }
        let mut code = String::new();
        for (index, (url, descriptor)) in images.iter().enumerate() {
            match is_covered(url) {
                true => code += &self.import(&normalized(url)).0,
                false => push_json_string(&mut code, url),
            }
            let descriptor = quoted(descriptor);
            if index + 1 < images.len() {
                code.extend([" + '", &descriptor, ", ' + "]);
            } else if !descriptor.is_empty() {
                code.extend([" + '", &descriptor, "'"]);
            }
        }
        let value = self.constant(code, ConstantType::CanStringify).as_compound();
        let value =
            if self.hoists() { self.hoist(value, ConstantType::CanStringify) } else { value };
        Some(self.bound(value))
    }

    /// The code for a normalised URL, and whether it adds a fragment to what is imported.
    fn import(&mut self, url: &str) -> (String, bool) {
        let (path, fragment) = match split_at_any(url, &['#']) {
            ("", "") => return ("''".into(), false),
            ("", subpath) => (subpath, ""),
            parts => parts,
        };
        let path = percent_decode_str(path).decode_utf8().unwrap_or(path.into());
        let path = self.context.arena.keep(quoted(&path).into());
        let paths = &mut self.context.asset_paths;
        let count = paths.names().len();
        let index = paths.insert(path, count).map_or(count, |known| *known);
        match fragment {
            "" => (format!("_imports_{index}"), false),
            _ => (format!("_imports_{index} + '{fragment}'"), true),
        }
    }

    fn hoists(&self) -> bool {
        let options = self.context.options;
        options.optimizations.contains(Optimizations::HOIST_STATIC) && !options.ssr
    }

    fn hoist(&mut self, value: &'a Expression<'a>, level: ConstantType) -> &'a Expression<'a> {
        match self.context.hoist(Expr::User(value)) {
            Expr::Hoisted(index) => self.constant(format!("_hoisted_{}", index + 1), level),
            _ => value,
        }
    }

    fn constant(&self, code: String, level: ConstantType) -> &'a Expression<'a> {
        let arena = self.context.arena;
        Expression::constant(arena, arena.keep(code.into()), self.attribute.span, level)
    }

    fn plain(&self, url: String) -> Prop<'a> {
        let arena = self.context.arena;
        Prop::Attribute(
            arena.alloc(Attribute { value: Some(arena.keep(url.into())), ..*self.attribute }),
        )
    }

    fn bound(&self, value: &'a Expression<'a>) -> Prop<'a> {
        let Attribute { name, span, .. } = *self.attribute;
        Prop::Directive(self.context.arena.alloc(Directive::binding(name, value, span)))
    }
}

/// The text as it stands between single quotes.
fn quoted(text: &str) -> String {
    text.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n").replace('\r', "\\r")
}
