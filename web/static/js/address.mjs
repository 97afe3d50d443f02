// The build cannot know where the site will be served, so its address is filled in here.
const site = new URL("../..", import.meta.url).href;

for (const block of document.querySelectorAll(".site-address pre")) {
  block.textContent = block.textContent.replace("SITE/", site);
}

// A release's links to its chapter are relative, and would lead nowhere from a download.
for (const link of document.querySelectorAll(".buttons a.download")) {
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    const response = await fetch(link.href);
    if (!response.ok) return location.assign(link.href);
    const release = await response.text();
    const text = release.replace(/\]\(\.\.\/\.\.\/(chapters\/[\w-]+)\.md/g, `](${site}$1.html`);
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    const download = link.pathname.split("/").at(-1);
    Object.assign(document.createElement("a"), { href, download }).click();
  });
}
