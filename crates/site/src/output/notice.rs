//! The script that puts a notice of maintenance above every page, for as long as a snapshot tells of some.

use base::text::escape_html;
use serde_json::{Value, json};

use crate::Site;
use crate::directive::partition_names;

impl Site {
    /// Its tag, for a page from which `root` leads to the top of the site.
    pub fn notice_script(&self, root: &str) -> String {
        let (book, status) = (&self.book, &self.book.config.status);
        let clusters = book.database.clusters.values().filter(|cluster| cluster.is_slurm()).map(|cluster| {
            json!({
                "url": status.url_of(&cluster.name),
                "staleAfter": status.stale_after_seconds(),
                "names": Vec::from_iter(cluster.names()),
                "title": cluster.title(),
                "partitions": partition_names(cluster),
            })
        });
        let url = book.theme.assets.url("maintenance", "js").unwrap_or_default();
        let [url, clusters] =
            [format!("{root}{url}"), Value::from_iter(clusters).to_string()].map(|text| escape_html(&text));
        format!("<script defer src=\"{url}\" data-clusters=\"{clusters}\"></script>")
    }
}
