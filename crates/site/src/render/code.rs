//! Code as HTML. The text of a `<code>` is exactly the code, so line numbers and annotations are left to the styles.

use base::text::push_escaped;
use markdown::{Attributes, Checked, CodeBlock, Placeholder};

use super::Purpose;
use crate::highlight;

/// Inline code whose class names its language.
pub(super) fn inline(code: &str, attributes: &Attributes) -> Option<String> {
    let language = attributes.get("class")?.split(' ').find_map(|class| class.strip_prefix("language-"))?;
    let mut html = format!("<code{}>", attributes.to_html());
    highlight::write_html(language, code, &mut html);
    Some(html + "</code>")
}

pub(super) fn block(block: &CodeBlock, attributes: Option<&Attributes>, purpose: Purpose) -> String {
    let mut html = String::new();
    if purpose == Purpose::Check {
        return html;
    }
    let (title, download) = (block.marks.value("title"), &block.download);
    let Checked { mark, is_partial, ran, .. } = &block.checked;
    let notes = [mark.clone(), ran.clone()];
    let note = notes.into_iter().flatten().reduce(|checked, ran| format!("{checked}; {ran}"));
    let is_figure = title.is_some() || note.is_some();
    html.push_str(if is_figure { "<figure class=\"code\">\n" } else { "" });
    if let Some(title) = title {
        html.push_str("<figcaption>");
        if let Some(address) = download {
            html.push_str("<a download href=\"");
            push_escaped(&mut html, address);
            html.push_str("\">");
        }
        push_escaped(&mut html, title);
        html.push_str(if download.is_some() { "</a></figcaption>\n" } else { "</figcaption>\n" });
    }
    html.extend(["<pre", &attributes.map(Attributes::to_html).unwrap_or_default(), "><code"]);
    push_classes(&mut html, block);
    push_placeholders(&mut html, block);
    html.push('>');
    let start = html.len();
    highlight::write_html(&block.language, block.code.text(), &mut html);
    if block.lines.first.is_some() || !block.lines.marked.is_empty() || !block.annotations.is_empty() {
        let code = html.split_off(start);
        push_lines(&mut html, &code, block);
    }
    html.push_str("</code></pre>\n");
    if let Some(note) = &note {
        html.push_str(if *is_partial { "<p class=\"checked in-part\">" } else { "<p class=\"checked\">" });
        push_escaped(&mut html, note);
        html.push_str("</p>\n");
    }
    html.push_str(if is_figure { "</figure>\n" } else { "" });
    html
}

/// Its language, and the classes that its fence names, such as `.no-copy`.
fn push_classes(html: &mut String, block: &CodeBlock) {
    let language = (!block.language.is_empty()).then_some(("language-", block.language.as_str()));
    let named = block.marks.0.iter().filter_map(|mark| Some(("", mark.name.strip_prefix('.')?)));
    let start = html.len();
    for (prefix, class) in language.into_iter().chain(named) {
        html.extend([if html.len() == start { " class=\"" } else { " " }, prefix]);
        push_escaped(html, class);
    }
    html.push_str(if html.len() > start { "\"" } else { "" });
}

/// Writes highlighted code with each line in a span of its own.
fn push_lines(html: &mut String, highlighted: &str, block: &CodeBlock) {
    let count = block.code.text().lines().count();
    let number = |index: usize| block.lines.first.map(|first| (first as usize + index).to_string());
    let width = number(count.saturating_sub(1)).map_or(0, |last| last.len());
    let (mut annotations, mut marked) = (block.annotations.iter().peekable(), block.lines.marked.iter().peekable());
    for (index, line) in highlight::split_lines(highlighted).iter().take(count).enumerate() {
        while marked.next_if(|range| *range.end() <= index).is_some() {}
        let is_marked = marked.peek().is_some_and(|range| range.contains(&(index + 1)));
        html.push_str(if is_marked { "<span class=\"line marked\"" } else { "<span class=\"line\"" });
        html.extend(number(index).map(|number| format!(" data-line=\"{number:>width$}\"")));
        let annotation = annotations.next_if(|(line, _)| *line == index);
        let annotation =
            annotation.map(|(_, number)| format!("<span class=\"annotation\" data-number=\"{number}\"></span>"));
        let (text, end) = line.split_at(line.find('\n').unwrap_or(line.len()));
        html.extend([">", text, &annotation.unwrap_or_default(), end, "</span>"]);
    }
}

/// Lists the placeholders as `start,end,name`, counting UTF-16 units of the code as a browser does.
fn push_placeholders(html: &mut String, block: &CodeBlock) {
    let (mut bytes, mut units) = (0, 0);
    let mut position = |offset: usize| {
        units += block.code.text()[std::mem::replace(&mut bytes, offset)..offset].encode_utf16().count();
        units
    };
    let entry = |Placeholder { range, name }: &Placeholder| {
        name.as_ref().map(|name| format!("{},{},{name}", position(range.start), position(range.end)))
    };
    let entries: Vec<String> = block.checked.placeholders.iter().filter_map(entry).collect();
    if !entries.is_empty() {
        html.extend([" data-placeholders=\"", &entries.join(" "), "\""]);
    }
    if let Some((cluster, start)) = &block.checked.account {
        let start = block.code.text()[..*start].encode_utf16().count();
        html.extend([
            &format!(" data-account-at=\"{start}\""),
            " data-account-lead=\"#SBATCH --account=\" data-cluster=\"",
        ]);
        push_escaped(html, cluster);
        html.push('"');
    }
}
