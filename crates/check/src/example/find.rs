//! Walks a resolved page and collects its examples.

use std::ops::Range;

use base::mapped::{Mapped, line_around};
use base::source::Span;
use markdown::{CodeBlock, Document, Item, Marks, Node};
use pulldown_cmark::{Event, Tag, TagEnd};
use slurm::is_directive;

use super::inline::{self, Topic};
use super::setting::{self, Notes, Table};
use super::{Content, Earlier, Example, Said, Slip, Surroundings, WrittenFor, slips};
use crate::placeholders;
use crate::shell::session::{self, Label};
use crate::shell::{Complaint, syntax};

/// The longest paragraph, such as "This gives:", that only joins a command to its result.
const LINKING_WORDS: usize = 60;
/// How many bytes to each side of a mention count as its passage, which each mention reads anew.
const REACH: usize = 4096;

/// A page's examples in reading order, each with the index of its item. The book has `declared` some placeholders.
pub fn find(
    document: &Document<'_>,
    named_cluster: Option<&(String, Span)>,
    declared: &[&str],
) -> Vec<(usize, Example)> {
    let source = document.text.text();
    let page_mentions_slurm =
        ["Slurm", "SLURM", "SBATCH", "sbatch", "srun", "salloc"].iter().any(|word| source.contains(word));
    let (mut surroundings, mut examples) = (Surroundings::new(named_cluster), Vec::new());
    let (mut passage, mut table, mut notes) = (0..0, Table::default(), Notes::default());
    // A script that stands in prose is reported at its first line alone.
    let mut is_in_stray_script = false;
    for (index, item) in document.items.iter().enumerate() {
        surroundings.advance(&document.items[index..]);
        let near = |offset: usize| {
            let at = offset.clamp(passage.start, passage.end);
            let (start, end) = (at.saturating_sub(REACH).max(passage.start), passage.end.min(at + REACH));
            source.floor_char_boundary(start)..source.floor_char_boundary(end)
        };
        let topic = || Topic { page_mentions_slurm, passage: &source[near(item.range.start)], table: table.place() };
        let example = |content, text: Mapped, written: &Marks| {
            let (marks, clues) = surroundings.describe(written);
            Example {
                content,
                language: String::new(),
                span: text.span(0..text.text().len()),
                placeholders: match content {
                    Content::Other => Vec::new(),
                    _ => placeholders::find(text.text(), declared),
                },
                text,
                marks,
                clues,
                passage: None,
                lead: None,
                output: None,
                shown_failure: None,
                said: Said::Nothing,
                written_for: WrittenFor::Slurm,
                is_generated: false,
                earlier: Earlier::default(),
                submitted_with: Vec::new(),
                misnamed: None,
            }
        };
        let mention = |words: &str, from: usize, content| {
            let text = locate(document.text, words, item.range.start + from..item.range.end);
            let passage = Some(document.text.span(near(item.range.start + from)));
            (index, Example { passage, ..example(content, text, &Marks::default()) })
        };
        let slips = |text: &str, is_code| {
            let found = slips::find(text, is_code, page_mentions_slurm).into_iter();
            Vec::from_iter(found.map(|(range, slip)| mention(&text[range.clone()], range.start, Content::Slip(slip))))
        };
        match &item.node {
            Node::Markdown(Event::Start(Tag::Paragraph | Tag::Table(_) | Tag::Item | Tag::Heading { .. })) => {
                passage = item.range.clone();
            }
            Node::Markdown(Event::Code(code)) => {
                let code = code.strip_prefix("$ ").unwrap_or(code);
                match inline::content_of(code, topic()) {
                    Some(content) => examples.push(mention(code, 0, content)),
                    None => examples.extend(slips(code, true)),
                }
            }
            Node::Markdown(Event::Text(prose)) => {
                if !is_in_stray_script
                    && prose.starts_with(['#', '!', 'S'])
                    && is_stray_script(source, item.range.start)
                {
                    is_in_stray_script = true;
                    examples.push(mention(prose, 0, Content::Slip(Slip::ScriptLine)));
                }
                examples.extend(slips(prose, false));
                let found = inline::mentions(prose, topic());
                examples.extend(found.map(|(range, content)| mention(&prose[range.clone()], range.start, content)));
            }
            Node::Code(block) => {
                is_in_stray_script = false;
                let Some(content) = content_of(block) else { continue };
                let next = next_block(&document.items[index + 1..]);
                let mut found = Example {
                    language: block.language.clone(),
                    span: block.span.clone(),
                    output: next.filter(|(next, _)| is_output(next)).map(|(next, _)| next.code.clone()),
                    shown_failure: next.filter(|(_, gap)| *gap <= LINKING_WORDS).and_then(|(next, _)| failure_in(next)),
                    is_generated: block.is_generated,
                    ..example(content, block.code.clone(), &block.marks)
                };
                let setting = setting::of_block(document, index, &found, &notes);
                let lead = Some(setting.before).filter(|before| setting.is_first && !before.is_empty());
                let lead = lead.and_then(|before| document.text.exact_span(placeholders::guess::place(source, before)));
                (found.said, found.written_for) = (setting.said(), setting::written_for(&found, &setting));
                found.lead = lead;
                examples.push((index, found));
            }
            _ => {}
        }
        table.advance(item, source);
        notes.advance(item);
    }
    examples
}

/// Whether the text at an offset starts a line that belongs in a script. Some dialects take its `#` for a heading's.
fn is_stray_script(source: &str, offset: usize) -> bool {
    let before = source.get(..offset).unwrap_or_default().trim_end_matches(['#', ' ']);
    let line = || source[line_around(source, offset)].trim_start();
    (before.is_empty() || before.ends_with('\n')) && line().starts_with('#') && slips::is_script_line(line())
}

/// Words that stand somewhere in a range of the page. Escapes and line ends can make them differ from their source.
fn locate(page: &Mapped, words: &str, range: Range<usize>) -> Mapped {
    match page.text().get(range.clone()).and_then(|source| source.find(words)) {
        Some(at) => page.slice(range.start + at..range.start + at + words.len()),
        None => Mapped::generated(words, page.span(range.start.min(range.end)..range.end)),
    }
}

fn is_output(block: &CodeBlock) -> bool {
    block.language == "output" || block.marks.has("output")
}

fn content_of(block: &CodeBlock) -> Option<Content> {
    let code = block.code.text();
    let label = Label::of(&block.language);
    let is_remark =
        |line: &&str| line.is_empty() || (line.starts_with('#') && !line.starts_with("#!") && !is_directive(line));
    let first = code.lines().map(str::trim).find(|line| !is_remark(line)).unwrap_or_default();
    let is_shell = !matches!(label, Label::Python | Label::Other);
    let asks = |line: &str| ["sbatch ", "srun ", "salloc ", "module load "].iter().any(|start| line.starts_with(start));
    if is_output(block) {
        None
    } else if is_directive(first) || (first.starts_with("#!") && (is_shell || code.contains("\n#SBATCH"))) {
        Some(Content::Script)
    } else if (is_shell && session::split(&block.language, code).is_some())
        || first.strip_prefix("$ ").is_some_and(asks)
    {
        Some(Content::Session)
    } else if is_shell || asks(first) {
        Some(if has_directives(code) { Content::Script } else { Content::Commands })
    } else {
        (code.contains("#SBATCH") || block.marks.has("test") || block.marks.has("title")).then_some(Content::Other)
    }
}

/// Whether shell text has directives of its own, as against those of a script that it writes.
fn has_directives(code: &str) -> bool {
    let mut starts = code.match_indices("\n#SBATCH").map(|(at, _)| at + 1).peekable();
    starts.peek().is_some() && {
        let syntax = syntax::parse(code, &[]);
        starts.any(|start| !syntax.is_data(start))
    }
}

/// The next block of code if only paragraphs come first, and their length.
fn next_block<'a>(items: &'a [Item<'_>]) -> Option<(&'a CodeBlock, usize)> {
    let mut gap = 0;
    for item in items {
        match &item.node {
            Node::Code(block) => return Some((block, gap)),
            Node::Markdown(Event::Start(Tag::Paragraph)) => gap += item.range.len(),
            Node::Markdown(Event::Start(tag)) if !markdown::is_inline(tag.to_end()) => break,
            Node::Markdown(Event::End(tag)) if *tag != TagEnd::Paragraph && !markdown::is_inline(*tag) => break,
            Node::Markdown(_) | Node::Marks(_) | Node::Html(_) => {}
            _ => break,
        }
    }
    None
}

/// The error that a block shows, if it has no request of its own that the error could be about.
fn failure_in(block: &CodeBlock) -> Option<Complaint> {
    let is_plain_submission = |line: &&str| {
        let mut words = line.split_whitespace().skip_while(|word| *word != "sbatch");
        words.next().is_some() && words.all(|word| !word.starts_with('-')) && Complaint::of(line).is_none()
    };
    Complaint::of(block.code.text().lines().find(|line| !is_plain_submission(line))?)
}
