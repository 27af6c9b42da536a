//! GitHub's bare links: an address in running text needs no angle brackets.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::{Item, Node};

const STARTS: [&str; 3] = ["https://", "http://", "www."];
const FORGES: [&str; 3] = ["https://github.com/", "https://gitlab.com/", "https://bitbucket.org/"];

/// What PyMdown's MagicLink adds. The default is none of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Addresses {
    /// Whether `help@example.org` is a link.
    pub links_mail: bool,
    /// Whether a link's text goes without `https://`.
    pub hides_scheme: bool,
    /// Whether a repository is shown as `owner/name`, and its issue as `owner/name#1`.
    pub shortens_repositories: bool,
}

pub(super) fn link_bare_addresses(items: Vec<Item<'_>>, addresses: Addresses) -> Vec<Item<'_>> {
    let mut out = Vec::with_capacity(items.len());
    let mut inside_links = 0_usize;
    for item in items {
        match &item.node {
            Node::Markdown(Event::Start(Tag::Link { .. } | Tag::Image { .. })) => inside_links += 1,
            Node::Markdown(Event::End(TagEnd::Link | TagEnd::Image)) => inside_links = inside_links.saturating_sub(1),
            Node::Html(html) if ["</a>", "</code>"].contains(&html.text()) => {
                inside_links = inside_links.saturating_sub(1)
            }
            Node::Html(html) if opens_link_or_code(html.text()) => inside_links += 1,
            Node::Markdown(Event::Text(text)) if inside_links == 0 && addresses.find(text).is_some() => {
                let mut push = |event| out.push(Item::new(Node::Markdown(event), item.range.clone()));
                let mut rest: &str = text;
                while let Some((range, link_type)) = addresses.find(rest) {
                    let address = &rest[range.clone()];
                    let scheme =
                        if address.starts_with("www.") && link_type == LinkType::Autolink { "http://" } else { "" };
                    let dest_url = format!("{scheme}{address}").into();
                    push(Event::Text(rest[..range.start].to_owned().into()));
                    push(Event::Start(Tag::Link { link_type, dest_url, title: "".into(), id: "".into() }));
                    push(Event::Text(addresses.shown(address).into()));
                    push(Event::End(TagEnd::Link));
                    rest = &rest[range.end..];
                }
                push(Event::Text(rest.to_owned().into()));
                continue;
            }
            _ => {}
        }
        out.push(item);
    }
    out
}

impl Addresses {
    /// The first word that is an address.
    fn find(self, text: &str) -> Option<(Range<usize>, LinkType)> {
        memchr::memchr3_iter(b'h', b'w', b'@', text.as_bytes()).find_map(|at| match text.as_bytes()[at] {
            b'@' => Some((self.links_mail.then(|| mail_around(text, at))??, LinkType::Email)),
            _ => Some((address_at(text, at)?, LinkType::Autolink)),
        })
    }

    fn shown(self, address: &str) -> String {
        let path = FORGES.iter().find_map(|forge| address.strip_prefix(forge)).filter(|_| self.shortens_repositories);
        let parts = path.map(|path| Vec::from_iter(path.trim_end_matches('/').split('/').filter(|part| *part != "-")));
        match parts.as_deref() {
            Some([owner, name]) => format!("{owner}/{name}"),
            Some([owner, name, "issues", number]) => format!("{owner}/{name}#{number}"),
            Some([owner, name, "pull" | "merge_requests" | "pull-requests", number]) => {
                format!("{owner}/{name}!{number}")
            }
            _ => address.split_once("://").filter(|_| self.hides_scheme).map_or(address, |(_, rest)| rest).to_owned(),
        }
    }
}

fn opens_link_or_code(tag: &str) -> bool {
    tag == "<code>" || (tag.starts_with("<a ") && tag.ends_with('>'))
}

fn address_at(text: &str, start: usize) -> Option<Range<usize>> {
    let scheme = STARTS.iter().find(|scheme| text[start..].starts_with(**scheme))?;
    starts_word(text, start).then_some(())?;
    let word = text[start..].split(|c: char| c.is_whitespace() || c == '<').next()?;
    let address = trim_punctuation(word);
    let host = address.get(scheme.len()..)?.split(['/', ':', '?', '#']).next()?;
    (host.contains('.') && host.chars().all(is_in_host)).then_some(start..start + address.len())
}

/// `git@example.org:tools` names a file, and no mailbox.
fn mail_around(text: &str, at: usize) -> Option<Range<usize>> {
    let start = text[..at].trim_end_matches(|c: char| is_in_host(c) || "_+".contains(c)).len();
    let after = text[at + 1..].trim_start_matches(is_in_host);
    let host = text[at + 1..text.len() - after.len()].trim_end_matches('.');
    let names_file = after.strip_prefix([':', '/']).is_some_and(|rest| rest.starts_with(|c: char| !c.is_whitespace()));
    let is_host = host.rsplit_once('.').is_some_and(|(_, top)| top.starts_with(char::is_alphabetic));
    (start < at && starts_word(text, start) && is_host && !names_file).then_some(start..at + 1 + host.len())
}

fn starts_word(text: &str, start: usize) -> bool {
    text[..start].chars().next_back().is_none_or(|c| c.is_whitespace() || "(*_~".contains(c))
}

fn is_in_host(c: char) -> bool {
    c.is_alphanumeric() || "-.".contains(c)
}

/// Leaves out the sentence's own punctuation, and a closing bracket that the address did not open.
fn trim_punctuation(mut address: &str) -> &str {
    let mut surplus = address.matches(')').count().saturating_sub(address.matches('(').count());
    loop {
        address = address.trim_end_matches(['?', '!', '.', ',', ':', ';', '*', '_', '~', '"', '\'']);
        match address.strip_suffix(')') {
            Some(shorter) if surplus > 0 => (address, surplus) = (shorter, surplus - 1),
            _ => return address,
        }
    }
}
