// Adjusts Sphinx's search, whose two globals exist only on the search page.
const UNSEEN = ".katex-mathml, .onlyprint, .bd-header-article, .bd-sidebar-secondary, .buttons, h1";

if (typeof Search !== "undefined") {
  // A result quotes its page. Leave out what a reader does not see, such as each formula's TeX.
  const toText = Search.htmlToText;
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const part of page.querySelectorAll(UNSEEN)) part.remove();
    for (const term of page.querySelectorAll("dt")) term.append(" ");
    return toText(page.body.innerHTML, anchor);
  };

  // A page comes first if its title or its file is named after the query, as 08-ucb is.
  const query = new URLSearchParams(location.search).get("q")?.trim().toLowerCase();
  Scorer.score = ([file, title, anchor, , score]) =>
    !anchor && `${file} ${title}`.toLowerCase().includes(query) ? score + 1000 : score;
}
