//! `news_list()`: the pages of a folder, newest first.

use base::diagnostic::Diagnostic;
use base::files;
use template::Call;

use super::{Block, Directive, Scope};
use crate::news::{Detail, List, MARK, Topic};

pub(super) static NEWS: Directive =
    Directive { name: "news_list", parameters: &["folder", "limit", "category", "show"], run };

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let content = &scope.config.content_folder;
    let folder = match call.text("folder")? {
        Some(folder) => {
            files::join(content, folder.trim_matches('/')).filter(|folder| files::is_below(folder, content))
        }
        None if files::is_index(files::file_name(scope.page)) => Some(files::parent(scope.page).to_owned()),
        None => files::page_stem(scope.page).map(str::to_owned),
    };
    scope.reads.borrow_mut().extend(folder.iter().map(|folder| format!("./{}/", files::parent(folder))));
    let Some(folder) = folder.filter(|folder| scope.files.root().join(folder).is_dir()) else {
        let message = format!("the news has no such folder in `{content}`");
        return Err(call
            .bad_argument("folder", message)
            .help("name one by its path from there, as in `folder=\"news\"`"));
    };
    let detail = match call.text("show")?.as_deref() {
        Some("titles") => Detail::Title,
        Some("summaries") | None => Detail::Summary,
        Some("text") => Detail::Text,
        Some(_) => return Err(call.bad_argument("show", "`show` is `titles`, `summaries` or `text`")),
    };
    Ok(Block::News(Box::new(List {
        topic: call.text("category")?.map(Topic::Category),
        limit: call.count("limit")?.map(|limit| limit.try_into().unwrap_or(usize::MAX)),
        ..List::of(MARK, vec![folder], detail, call.span.clone())
    })))
}
