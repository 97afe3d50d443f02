// The build cannot know where the site will be served, so the set-up page says SITE until now.
const site = new URL("../..", import.meta.url).href;
for (const block of document.querySelectorAll(".site-address pre")) {
  block.textContent = block.textContent.replace("SITE/", site);
}
